import { Circle, CircleCheck, CircleDashed, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DrillListing } from '#shared/api.ts';
import { Badge, type Look, Mark, OUTCOMES } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Meter } from '../components/meter.tsx';
import { LevelBars } from '../drills/drill-card.tsx';

const TRIED: Look = { label: 'Tried', icon: CircleDashed, tone: 'warn' };
const UNPLAYED: Look = { label: 'Not played', icon: Circle, tone: 'muted' };

function lookOf({ solved, attempts }: DrillListing): Look {
  if (solved) return OUTCOMES.solved;
  return attempts > 0 ? TRIED : UNPLAYED;
}

interface PathCardProps {
  title: string;
  about: string;
  drills: DrillListing[];
  onOpen(drill: DrillListing): void;
}

export function PathCard({ title, about, drills, onOpen }: PathCardProps): ReactNode {
  const done = drills.filter(({ solved }) => solved).length;
  const minutes = drills.reduce((sum, drill) => sum + drill.minutes, 0);
  const next = drills.find(({ solved }) => !solved);
  const verb = done === 0 ? 'Begin' : 'Continue';
  return (
    <li className="card stack">
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          <p className="muted">{about}</p>
        </div>
        {next ? (
          <Button icon={Play} aria-label={`${verb} ${title}`} onClick={() => onOpen(next)}>
            {verb}
          </Button>
        ) : (
          <Badge label="Finished" icon={CircleCheck} tone="good" />
        )}
      </div>
      <div className="row path-progress">
        <Meter share={done / drills.length} tone="good" />
        <span className="muted">
          {done} of {drills.length} solved · {minutes} min in all
        </span>
      </div>
      <ol className="path-drills">
        {drills.map((drill) => (
          <li key={drill.id}>
            <button type="button" className="row" onClick={() => onOpen(drill)}>
              <Mark {...lookOf(drill)} />
              <span className="grow truncate">{drill.title}</span>
              {drill.guided ? <span className="muted">guided</span> : <LevelBars level={drill.level} />}
              <span className="visually-hidden">Level {drill.level}</span>
            </button>
          </li>
        ))}
      </ol>
    </li>
  );
}
