import { FileDown, Package, Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AssignmentListing, TaskListing } from '#shared/assignments.ts';
import { fileNameOf } from '#shared/file-names.ts';
import { call } from '../app/api.ts';
import { offerFile } from '../app/files.ts';
import { navigate } from '../app/navigation.ts';
import { reportError } from '../app/notices.ts';
import { useSettings } from '../app/settings.ts';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { Button, IconButton } from '../components/button.tsx';
import { FormModal } from '../components/modal.tsx';
import { exportEpisodes } from '../episode/export.ts';
import { formatCount, MODE_NAMES } from '../format.ts';
import { isResumable, resumeEpisode, startAttempt, useCurrent } from '../playing/current.ts';

const isSolved = ({ played }: TaskListing): boolean => played.some(({ solved }) => solved);
const hasAttemptLeft = ({ played, attempts }: TaskListing): boolean => attempts === null || played.length < attempts;
const isOpen = (task: TaskListing): boolean =>
  task.played.some(isResumable) || (!isSolved(task) && hasAttemptLeft(task));

function TaskRow({ id, task, isNext }: { id: string; task: TaskListing; isNext: boolean }): ReactNode {
  const { drill, title, mode, minutes, attempts, played } = task;
  const { starting } = useCurrent();
  const unfinished = played.findLast(isResumable);
  const terms = [
    MODE_NAMES[mode],
    minutes === null ? 'the usual time limit' : formatCount(minutes, 'simulated minute'),
    attempts === null ? 'any number of attempts' : `${played.length} of ${formatCount(attempts, 'attempt')} used`,
  ];
  const start = hasAttemptLeft(task) ? (played.length > 0 ? 'Try again' : 'Start') : 'No attempt left';
  return (
    <li className="row">
      <div className="grow">
        <strong>{title}</strong>
        <p className="muted">{terms.join(' · ')}</p>
      </div>
      <div className="row task-attempts">
        {played.map((episode) => {
          const look = lookOfEpisode(episode);
          const screen = episode.state === 'ended' ? 'debrief' : 'replay';
          return (
            <button
              key={episode.id}
              type="button"
              title={`Open the ${screen}`}
              onClick={() => navigate({ screen, id: episode.id })}
            >
              <Badge {...look} label={`${look.label} ${episode.score ?? ''}`} />
            </button>
          );
        })}
      </div>
      <Button
        look={isNext ? 'primary' : 'plain'}
        icon={Play}
        disabled={starting || !(unfinished || hasAttemptLeft(task))}
        onClick={() => (unfinished ? resumeEpisode(unfinished.id) : startAttempt({ id, drill }))}
      >
        {unfinished ? 'Resume' : start}
      </Button>
    </li>
  );
}

export function AssignmentCard({
  assignment,
  onEdit,
  onChange,
}: {
  assignment: AssignmentListing;
  onEdit(): void;
  onChange(): void;
}): ReactNode {
  const { id, title, instructions, tasks } = assignment;
  const player = useSettings((settings) => settings.playerName);
  const [deleting, setDeleting] = useState(false);
  const ids = tasks.flatMap(({ played }) => played.map((episode) => episode.id));
  const next = tasks.find(isOpen);

  async function saveFile(): Promise<void> {
    const { text } = await call('assignments.file', { id });
    offerFile(fileNameOf([title], 'yaml'), [text]);
  }

  function saveBundle(): Promise<void> {
    return exportEpisodes({ ids }, { format: 'bundle', fileName: fileNameOf([title, player], 'brownout') });
  }

  return (
    <section className="card stack assignment" aria-label={title}>
      <div className="row">
        <h2 className="truncate" title={title}>
          {title}
        </h2>
        <p className="muted grow">
          {tasks.filter(isSolved).length} of {tasks.length} solved
        </p>
        <Button look="quiet" icon={FileDown} onClick={() => saveFile().catch(reportError)}>
          Save to hand out
        </Button>
        <Button
          look={next ? 'plain' : 'primary'}
          icon={Package}
          disabled={ids.length === 0}
          onClick={() => saveBundle().catch(reportError)}
        >
          Save my bundle
        </Button>
        <IconButton icon={Pencil} label="Change this assignment" onClick={onEdit} />
        <IconButton icon={Trash2} label="Delete this assignment" onClick={() => setDeleting(true)} />
      </div>
      {instructions && <p className="assignment-instructions">{instructions}</p>}
      <ol className="ruled tasks">
        {tasks.map((task) => (
          <TaskRow key={task.drill} id={id} task={task} isNext={task === next} />
        ))}
      </ol>
      {deleting && (
        <FormModal
          title="Delete this assignment?"
          description={`“${title}” will be deleted here. Its episodes stay in History, but verifying can no longer check them against its terms.`}
          submitLabel="Delete"
          dangerous
          onSubmit={() => call('assignments.delete', { id }).then(onChange, reportError)}
          onClose={() => setDeleting(false)}
        />
      )}
    </section>
  );
}
