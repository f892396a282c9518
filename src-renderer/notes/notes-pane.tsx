import type { ReactNode } from 'react';
import { CommentField, MarkField, NoteField } from './fields.tsx';
import { NoteList } from './note-list.tsx';
import type { Annotating } from './use-annotations.ts';

interface NotesPaneProps {
  annotating: Annotating;
  score: number | null;
  /** The step on the screen. */
  step: number | undefined;
  onStep(step: number): void;
  /** The replay must stand still, or the note would move to another step under the writer's hands. */
  onWrite(): void;
}

export function NotesPane({ annotating, score, step, onStep, onWrite }: NotesPaneProps): ReactNode {
  return (
    <div className="pane-body stack notes-pane">
      {step === undefined ? (
        <p className="muted">Go to a step to pin a note to it.</p>
      ) : (
        <NoteField {...annotating} step={step} onFocus={onWrite} />
      )}
      <MarkField {...annotating} score={score} />
      <CommentField {...annotating} />
      <h2>Pinned notes</h2>
      <NoteList {...annotating} empty="None yet. All that you write here is saved as you type." onStep={onStep} />
    </div>
  );
}
