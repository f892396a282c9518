import { CircleCheck, CircleDashed, Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DrillListing } from '#shared/api.ts';
import { Badge } from '../components/badge.tsx';
import { Prose } from '../components/prose.tsx';

const LEVELS = [1, 2, 3, 4, 5];

export function LevelBars({ level }: { level: number }): ReactNode {
  return (
    <span className="level" aria-hidden>
      {LEVELS.map((each) => (
        <i key={each} className={each <= level ? 'reached' : undefined} />
      ))}
    </span>
  );
}

export function DrillFacts({ drill }: { drill: DrillListing }): ReactNode {
  return (
    <div className="drill-facts">
      <span>
        <LevelBars level={drill.level} />
        Level {drill.level}
      </span>
      <span>
        <Clock />
        {drill.minutes} min
      </span>
      <p className="truncate">{drill.tags.join(' · ')}</p>
    </div>
  );
}

function Best({ drill: { attempts, bestScore, solved } }: { drill: DrillListing }): ReactNode {
  if (attempts === 0) return null;
  const best = bestScore === null ? '' : ` · best ${bestScore}`;
  return (
    <span>
      {solved ? (
        <Badge label={`Solved${best}`} icon={CircleCheck} tone="good" />
      ) : (
        <Badge label={`Tried${best}`} icon={CircleDashed} tone="muted" />
      )}
    </span>
  );
}

export function DrillCard({ drill, onOpen }: { drill: DrillListing; onOpen(): void }): ReactNode {
  return (
    <li className="card drill-card">
      <div className="row">
        <h4 className="grow">
          <button type="button" className="covering" onClick={onOpen}>
            {drill.title}
          </button>
        </h4>
        <Best drill={drill} />
      </div>
      <p className="muted drill-story">
        <Prose text={drill.story} />
      </p>
      <DrillFacts drill={drill} />
    </li>
  );
}
