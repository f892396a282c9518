import './standings.css';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Figures, Standing } from '#shared/evaluation.ts';
import { fleetTitle } from '../drills/catalogue.ts';
import { formatNumber } from '../format.ts';
import { Interval } from './interval.tsx';

const MEANS = [
  { name: 'Score', meaning: 'Mean score, out of 100', key: 'meanScore' },
  { name: 'Steps', meaning: 'Mean number of commands', key: 'meanSteps' },
  { name: 'Harm', meaning: 'Mean points lost to harm', key: 'meanHarm' },
] as const;
const COUNTS = [
  { name: 'Drills', meaning: 'Different drills behind the row', key: 'drills' },
  { name: 'Episodes', meaning: 'Episodes played, the unscored included', key: 'episodes' },
  { name: 'Unscored', meaning: 'Episodes that could not be graded. They count in no rate or mean', key: 'unscored' },
] as const;

const percent = (share: number): number => Math.round(share * 100);

function FigureCells({ figures }: { figures: Figures }): ReactNode {
  const { solveRate, interval } = figures;
  return (
    <>
      <td className="solve-rate">{solveRate === null ? '–' : `${percent(solveRate)}%`}</td>
      <td>
        {solveRate !== null && interval ? (
          <div className="row standing-interval">
            <Interval value={solveRate} interval={interval} scale={[0, 1]} />
            <span className="muted">{interval.map(percent).join('–')}%</span>
          </div>
        ) : (
          <p className="muted standing-interval">None was scored</p>
        )}
      </td>
      {MEANS.map(({ key }) => (
        <td key={key}>{figures[key]?.toFixed(1) ?? '–'}</td>
      ))}
      {COUNTS.map(({ key }) => (
        <td key={key} className={key === 'unscored' && figures[key] > 0 ? 'warn' : 'muted'}>
          {formatNumber(figures[key])}
        </td>
      ))}
    </>
  );
}

function StandingRows({ standing }: { standing: Standing }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const parts = [
    ...standing.byFleet.map((figures) => ({ label: fleetTitle(figures.fleet), figures })),
    ...standing.byLevel.map((figures) => ({ label: `Level ${figures.level}`, figures })),
  ];
  return (
    <tbody>
      <tr>
        <th scope="row">
          <button
            type="button"
            className="row"
            title={standing.agent}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <ChevronRight className="muted" />
            <span className="truncate">{standing.agent}</span>
          </button>
        </th>
        <FigureCells figures={standing} />
      </tr>
      {isOpen &&
        parts.map(({ label, figures }, index) => (
          <tr key={label} className={index === standing.byFleet.length ? 'standing-part first-level' : 'standing-part'}>
            <th scope="row" className="truncate">
              {label}
            </th>
            <FigureCells figures={figures} />
          </tr>
        ))}
    </tbody>
  );
}

/** An agent's row opens into its fleets and levels. */
export function StandingsTable({ label, standings }: { label: string; standings: readonly Standing[] }): ReactNode {
  return (
    <table className="standings" aria-label={label}>
      <thead>
        <tr>
          <th>Agent</th>
          <th>Solved</th>
          <th>
            <div className="row standing-interval">
              <div className="grow interval-axis" aria-hidden>
                <span>0</span>
                <span>50</span>
                <span>100</span>
              </div>
              <span>95% interval</span>
            </div>
          </th>
          {[...MEANS, ...COUNTS].map(({ name, meaning }) => (
            <th key={name} title={meaning}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      {standings.map((standing) => (
        <StandingRows key={standing.agent} standing={standing} />
      ))}
    </table>
  );
}
