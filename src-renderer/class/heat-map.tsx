import { TriangleAlert } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { type Cell, type ClassView, counts, type Trainee } from '#shared/class.ts';
import { navigate } from '../app/navigation.ts';
import { lookOfEpisode, OUTCOMES } from '../components/badge.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import { formatCount } from '../format.ts';
import { lookOfVerification, VERIFICATIONS } from './looks.ts';
import { Trend } from './trend.tsx';

const HARM = { label: 'Did harm', icon: TriangleAlert };
const LEGEND = [
  OUTCOMES.solved,
  OUTCOMES.mitigated,
  OUTCOMES.unsolved,
  HARM,
  VERIFICATIONS.altered,
  VERIFICATIONS.unchecked,
];

function Result({ cell: { shown, attempts }, subject }: { cell: Cell; subject: string }): ReactNode {
  const outcome = shown.outcome === null ? { ...lookOfEpisode(shown), label: 'Unfinished' } : OUTCOMES[shown.outcome];
  // An altered attempt must not hide behind a genuine one.
  const doubtful = attempts.find(({ verification }) => verification === 'altered') ?? shown;
  const flags = [
    ...(shown.harmfulStep === null ? [] : [HARM]),
    ...(doubtful.verification === 'genuine' ? [] : [lookOfVerification(doubtful)]),
  ];
  const facts = [
    outcome.label,
    ...(shown.score === null ? [] : [`score ${shown.score}`]),
    ...(shown.mark === null ? [] : [`mark ${shown.mark}`]),
    formatCount(attempts.length, 'attempt'),
    ...flags.map(({ label }) => label.toLowerCase()),
  ];
  const label = `${subject}: ${facts.join(', ')}`;
  return (
    <button
      type="button"
      className={counts(shown) ? 'heat counted' : 'heat'}
      style={{ '--score': shown.score ?? 0 } as CSSProperties}
      aria-label={label}
      title={label}
      onClick={() => navigate({ screen: 'replay', id: shown.id })}
    >
      <outcome.icon />
      {shown.verification === 'altered' ? <s>{shown.score}</s> : <strong>{shown.score ?? '–'}</strong>}
      {shown.mark !== null && <small>mark {shown.mark}</small>}
      {attempts.length > 1 && <small>×{attempts.length}</small>}
      <span className="grow" />
      {flags.map((flag) => (
        <flag.icon key={flag.label} />
      ))}
    </button>
  );
}

export function HeatMap({ drills, trainees, onOpen }: ClassView & { onOpen(trainee: Trainee): void }): ReactNode {
  return (
    <section className="card heat-map" aria-label="Heat map">
      <ScrollRegion label="Trainees and drills">
        <table>
          <thead>
            <tr>
              <th scope="col">Trainee</th>
              {drills.map(({ id, title }) => (
                <th key={id} scope="col" title={`${title} (${id})`}>
                  <span>{title}</span>
                </th>
              ))}
              <th scope="col">Trend</th>
            </tr>
          </thead>
          <tbody>
            {trainees.map((trainee) => (
              <tr key={trainee.key}>
                <th scope="row">
                  <button type="button" className="truncate" title={trainee.name} onClick={() => onOpen(trainee)}>
                    {trainee.name}
                  </button>
                </th>
                {drills.map(({ id, title }, index) => {
                  const cell = trainee.cells[index];
                  return (
                    <td key={id}>
                      {cell ? (
                        <Result cell={cell} subject={`${trainee.name}, ${title}`} />
                      ) : (
                        <span className="heat untried muted">Not tried</span>
                      )}
                    </td>
                  );
                })}
                <td>
                  <Trend scores={trainee.trend} />
                </td>
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row">Solved by</th>
              {drills.map(({ id }, index) => {
                const solved = trainees.filter(({ cells }) => cells[index]?.shown.solved && counts(cells[index].shown));
                return (
                  <td key={id}>
                    {solved.length} of {trainees.length}
                  </td>
                );
              })}
              <td />
            </tr>
          </tfoot>
        </table>
      </ScrollRegion>
      <div className="row heat-legend muted">
        <span className="grow">A cell is the best attempt, and opens its replay. A name lists every attempt.</span>
        {LEGEND.map(({ label, icon: Icon }) => (
          <span key={label} className="row">
            <Icon />
            {label}
          </span>
        ))}
      </div>
    </section>
  );
}
