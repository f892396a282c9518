import { ClipboardList, Film, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attempt, Trainee } from '#shared/class.ts';
import { navigate } from '../app/navigation.ts';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { IconButton } from '../components/button.tsx';
import { Modal } from '../components/modal.tsx';
import { formatClock, formatCount, formatDate, MODE_NAMES } from '../format.ts';
import { lookOfVerification } from './looks.ts';
import { Trend } from './trend.tsx';

function AttemptRow({ attempt }: { attempt: Attempt }): ReactNode {
  const { id, title, mode, startedAt, steps, simulatedMs, score, mark, state, finding, harmfulStep, isExtra } = attempt;
  const facts = [formatDate(startedAt), MODE_NAMES[mode], formatCount(steps, 'step'), formatClock(simulatedMs)];
  return (
    <li className="row">
      <div className="grow">
        <strong>{title}</strong>
        <p className="muted">{facts.join(' · ')}</p>
        {finding && <p className={lookOfVerification(attempt).tone}>{finding}</p>}
        {isExtra && (
          <p className="warn">It came after the last attempt that the assignment allows, and does not count.</p>
        )}
      </div>
      {harmfulStep !== null && (
        <IconButton
          icon={TriangleAlert}
          label={`Replay the harm at step ${harmfulStep}`}
          onClick={() => navigate({ screen: 'replay', id, step: harmfulStep })}
        />
      )}
      {mark !== null && <span className="badge warn">Mark {mark}</span>}
      <Badge {...lookOfEpisode(attempt)} />
      <strong className="attempt-score">{score ?? '–'}</strong>
      <Badge {...lookOfVerification(attempt)} />
      <IconButton icon={Film} label="Replay" onClick={() => navigate({ screen: 'replay', id })} />
      <IconButton
        icon={ClipboardList}
        label="Debrief"
        disabled={state !== 'ended'}
        onClick={() => navigate({ screen: 'debrief', id })}
      />
    </li>
  );
}

export function TraineeDialog({ trainee, onClose }: { trainee: Trainee; onClose(): void }): ReactNode {
  const attempts = trainee.cells
    .flatMap((cell) => cell?.attempts ?? [])
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  return (
    <Modal
      wide
      title={trainee.name}
      description={`${formatCount(attempts.length, 'attempt')}, oldest first.`}
      onClose={onClose}
    >
      <Trend scores={trainee.trend} />
      <ol className="ruled">
        {attempts.map((attempt) => (
          <AttemptRow key={attempt.id} attempt={attempt} />
        ))}
      </ol>
    </Modal>
  );
}
