import './notes.css';
import { type ReactNode, useState } from 'react';
import { EPISODE_NOTES } from '#shared/limits.ts';
import { useSettings } from '../app/settings.ts';
import { Button } from '../components/button.tsx';
import { Field } from '../components/fields.tsx';
import { ProseField } from '../components/prose-field.tsx';
import type { Annotating } from './use-annotations.ts';

/** The viewer's own note on a step. Emptying it takes the note away. */
export function NoteField({
  annotations: { notes },
  change,
  step,
  onFocus,
}: Annotating & { step: number; onFocus?(): void }): ReactNode {
  const author = useSettings(({ playerName }) => playerName);
  const own = notes.find((note) => note.step === step && note.author === author);
  if (!own && notes.length >= EPISODE_NOTES) {
    return <p className="warn">An episode holds {EPISODE_NOTES} notes. Delete one to add another.</p>;
  }

  function write(text: string): void {
    const others = notes.filter((note) => note !== own);
    change({ notes: text === '' ? others : [...others, { step, author, text }].sort((a, b) => a.step - b.step) });
  }

  return (
    <ProseField
      key={step}
      label={`Note on step ${step}`}
      placeholder="What should be noticed here?"
      value={own?.text ?? ''}
      onChange={write}
      onFocus={onFocus}
    />
  );
}

export function CommentField({ annotations, change }: Annotating): ReactNode {
  return (
    <ProseField
      label="Overall comment"
      placeholder="What went well, and what to practise next?"
      value={annotations.comment}
      onChange={(comment) => change({ comment })}
    />
  );
}

export function MarkField({ annotations: { mark }, change, score }: Annotating & { score: number | null }): ReactNode {
  /** What is typed but is no mark stays in the field, and the last good mark stays in the history. */
  const [refused, setRefused] = useState<string | null>(null);

  function write(text: string): void {
    const digits = text.trim();
    const isMark = /^\d{0,3}$/.test(digits) && Number(digits) <= 100;
    setRefused(isMark ? null : text);
    if (isMark) change({ mark: digits === '' ? null : Number(digits) });
  }

  const refusal = `A mark is a whole number from 0 to 100. ${mark === null ? 'None is saved.' : `It is still ${mark}.`}`;
  return (
    <Field label="Instructor’s mark" help={refused === null ? undefined : refusal}>
      {(control) => (
        <div className="row">
          <input
            {...control}
            type="text"
            inputMode="numeric"
            className="mark-input"
            aria-invalid={refused !== null}
            value={refused ?? mark ?? ''}
            onChange={(event) => write(event.target.value)}
          />
          <span className="muted">
            of 100. {score === null ? 'There is no computed score.' : `The computed score stays ${score}.`}
          </span>
        </div>
      )}
    </Field>
  );
}

export function SaveFailure({ error, change }: Annotating): ReactNode {
  if (error === null) return null;
  return (
    <div className="row save-failure" role="alert">
      <p className="bad grow">The notes are not saved. {error}</p>
      <Button onClick={() => change({})}>Save again</Button>
    </div>
  );
}
