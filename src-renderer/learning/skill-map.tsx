import { Award, Circle, CircleCheck, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Skill } from '#shared/learning.ts';
import { Badge, type Look } from '../components/badge.tsx';
import { LevelBars } from '../drills/drill-card.tsx';
import { formatCount } from '../format.ts';

const STANDINGS: Record<Skill['standing'], Look> = {
  untried: { label: 'Untried', icon: Circle, tone: 'muted' },
  weak: { label: 'To review', icon: Repeat, tone: 'warn' },
  practised: { label: 'Practised', icon: CircleCheck, tone: 'accent' },
  strong: { label: 'Strong', icon: Award, tone: 'good' },
};

function factsOf({ level, solved, drills, dueIn }: Skill): string {
  const due = dueIn ? `back in ${formatCount(dueIn, 'drill')}` : 'due now';
  return [level > 0 && `Level ${level}`, `${solved} of ${drills} solved`, dueIn !== null && due]
    .filter(Boolean)
    .join(' · ');
}

export function SkillMap({ skills, onPractise }: { skills: Skill[]; onPractise(drill: string): void }): ReactNode {
  return (
    <section className="card stack skill-map" aria-label="Your skills">
      <div>
        <h2>Your skills</h2>
        <p className="muted">
          From the drills that you play without a guide. A topic that you miss comes round again. Choose one to practise
          it now.
        </p>
      </div>
      <ul>
        {skills.map((skill) => (
          <li key={skill.topic}>
            <div className="row">
              <button type="button" className="covering grow" onClick={() => onPractise(skill.next)}>
                {skill.topic}
              </button>
              <Badge {...STANDINGS[skill.standing]} />
            </div>
            <div className="drill-facts">
              <span>
                <LevelBars level={skill.level} />
                {factsOf(skill)}
              </span>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
