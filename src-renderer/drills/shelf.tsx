import { type ReactNode, useId } from 'react';
import type { DrillListing } from '#shared/api.ts';
import type { Shelf } from './catalogue.ts';
import { DrillCard } from './drill-card.tsx';

/** One fleet's drills, level by level. */
export function FleetShelf({ shelf, onOpen }: { shelf: Shelf; onOpen(drill: DrillListing): void }): ReactNode {
  const { title, about, drills } = shelf;
  const id = useId();
  return (
    <section className="shelf" aria-labelledby={id}>
      <header className="row">
        <h2 id={id}>{title}</h2>
        <p className="muted grow truncate">{about}</p>
        <span className="muted">
          {drills.filter(({ solved }) => solved).length} of {drills.length} solved
        </span>
      </header>
      {Array.from(
        Map.groupBy(drills, ({ level }) => level),
        ([level, ofLevel]) => (
          <div key={level}>
            <h3 className="eyebrow">Level {level}</h3>
            <ul className="drill-grid">
              {ofLevel.map((drill) => (
                <DrillCard key={drill.id} drill={drill} onOpen={() => onOpen(drill)} />
              ))}
            </ul>
          </div>
        ),
      )}
    </section>
  );
}
