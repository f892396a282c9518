import { Film } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HarmfulMove, Topic } from '#shared/class.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { Meter } from '../components/meter.tsx';
import { formatCount } from '../format.ts';

const SHOWN_TOPICS = 8;

export function WeakTopics({ topics }: { topics: Topic[] }): ReactNode {
  return (
    <section className="card stack" aria-label="Weak topics">
      <div>
        <h2>Topics, weakest first</h2>
        <p className="muted">The mean of the best scores on each topic’s drills.</p>
      </div>
      {topics.length === 0 && <p className="muted">No attempt counts yet.</p>}
      <ol className="ruled">
        {topics.slice(0, SHOWN_TOPICS).map(({ name, meanScore, solved, of, stuck }) => (
          <li key={name} className="topic">
            <strong className="truncate">{name}</strong>
            <Meter share={meanScore / 100} tone="accent" />
            <strong>{meanScore}</strong>
            <span className="muted">
              {solved} of {of} solved
            </span>
            {stuck.length > 0 && <p className="muted">Stuck: {stuck.join(', ')}</p>}
          </li>
        ))}
      </ol>
    </section>
  );
}

export function HarmfulMoves({ moves }: { moves: HarmfulMove[] }): ReactNode {
  return (
    <section className="card stack" aria-label="Commonest harmful moves">
      <div>
        <h2>Commonest harmful moves</h2>
        <p className="muted">{moves.length > 0 ? 'From every attempt, not only the best.' : 'Nobody has done harm.'}</p>
      </div>
      <ol className="ruled">
        {moves.map(({ command, consequence, trainees, times, example: { id, step } }) => (
          <li key={`${id} ${step} ${consequence}`} className="row harmful-move">
            <div className="grow">
              <code className="truncate" title={command}>
                {command}
              </code>
              <p>{consequence}</p>
              <p className="muted">
                {formatCount(trainees, 'trainee')}, {times === 1 ? 'once' : `${times} times`}
              </p>
            </div>
            <Button icon={Film} onClick={() => navigate({ screen: 'replay', id, step: step ?? undefined })}>
              Show it
            </Button>
          </li>
        ))}
      </ol>
    </section>
  );
}
