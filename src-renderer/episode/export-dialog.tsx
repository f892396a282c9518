import './export.css';
import {
  Braces,
  Clapperboard,
  Download,
  FileText,
  Globe,
  type LucideIcon,
  MessagesSquare,
  Package,
  Printer,
  Route,
  Table,
} from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type ExportFormat, type ExportSelection, FORMATS, type FormatFacts } from '#shared/exports.ts';
import { messageOf } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { Modal } from '../components/modal.tsx';
import { OptionButton } from '../components/option-button.tsx';
import { exportEpisodes, type Wish } from './export.ts';

interface Choice extends Pick<FormatFacts, 'label' | 'description'> {
  icon: LucideIcon;
  wish: Wish;
}

const choiceOf = (format: ExportFormat, icon: LucideIcon): Choice => ({ ...FORMATS[format], icon, wish: { format } });

const PDF: Choice = {
  label: 'PDF',
  description: 'The report, to print or to send.',
  icon: Printer,
  wish: { format: 'pdf' },
};
const COMPACT: Choice = {
  label: 'Compact JSON',
  description: 'Only the steps, the scorecard and the notes.',
  icon: Braces,
  wish: { format: 'json', compact: true },
};
/** In a browser, the web page is printed instead. */
const isApp = location.protocol === 'brownout:';

const GROUPS: Record<string, Choice[]> = {
  'To read or watch': [
    choiceOf('html', Globe),
    ...(isApp ? [PDF] : []),
    choiceOf('md', FileText),
    choiceOf('cast', Clapperboard),
  ],
  'To keep or analyse': [choiceOf('bundle', Package), choiceOf('csv', Table), choiceOf('json', Braces), COMPACT],
  'To train a model': [choiceOf('sft', MessagesSquare), choiceOf('sft-trl', MessagesSquare), choiceOf('atif', Route)],
};

/** Takes `ids`, a `filter` of the history, or both. */
export function ExportDialog({ ids, filter, onClose }: ExportSelection & { onClose(): void }): ReactNode {
  const [working, setWorking] = useState<Choice | null>(null);
  const [error, setError] = useState('');
  const score = useRef<HTMLInputElement>(null);
  const underWay = useRef<AbortController>(null);
  useEffect(() => () => underWay.current?.abort(), []);
  const isOne = ids?.length === 1;

  async function choose(choice: Choice): Promise<void> {
    if (working || score.current?.reportValidity() === false) return;
    const minScore = score.current?.value ? score.current.valueAsNumber : filter?.minScore;
    underWay.current = new AbortController();
    setWorking(choice);
    setError('');
    try {
      await exportEpisodes({ ids, filter: { ...filter, minScore } }, choice.wish, underWay.current.signal);
      if (!underWay.current.signal.aborted) onClose();
    } catch (failure) {
      setError(messageOf(failure));
      setWorking(null);
    }
  }

  return (
    <Modal
      wide
      title={isOne ? 'Export this episode' : `Export ${ids?.length ?? 'these'} episodes`}
      description="Choose a format, then where to save it."
      onClose={onClose}
    >
      {!isOne && (
        <label className="row export-score">
          Only those that scored at least
          <input ref={score} type="number" min={0} max={100} placeholder="any" />
        </label>
      )}
      <div className="export-groups">
        {Object.entries(GROUPS).map(([title, choices]) => (
          <section key={title} className="options">
            <h3>{title}</h3>
            {choices.map((choice) => (
              <OptionButton key={choice.label} icon={choice.icon} label={choice.label} onClick={() => choose(choice)}>
                {choice.description}
              </OptionButton>
            ))}
          </section>
        ))}
      </div>
      {working && (
        <p role="status" className="muted">
          {working.label}: exporting… Close this to cancel.
        </p>
      )}
      {error && (
        <p role="alert" className="export-error">
          {error}
        </p>
      )}
    </Modal>
  );
}

export function ExportButton({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Download} onClick={() => setOpen(true)}>
        Export
      </Button>
      {open && <ExportDialog ids={[id]} onClose={() => setOpen(false)} />}
    </>
  );
}
