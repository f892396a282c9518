import './notes.css';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Note } from '#shared/annotations.ts';
import { IconButton } from '../components/button.tsx';
import { FormModal } from '../components/modal.tsx';
import type { Annotating } from './use-annotations.ts';

interface NoteListProps extends Annotating {
  /** Says what to do while there are none. */
  empty: string;
  onStep(step: number): void;
}

export function NoteList({ annotations: { notes }, change, empty, onStep }: NoteListProps): ReactNode {
  const [doomed, setDoomed] = useState<Note | null>(null);
  if (notes.length === 0) return <p className="muted">{empty}</p>;
  return (
    <>
      <ol className="note-list" aria-label="Pinned notes">
        {notes.map((note, index) => (
          <li key={index}>
            <div className="row">
              <button type="button" className="link" onClick={() => onStep(note.step)}>
                Step {note.step}
              </button>
              <span className="muted grow truncate">{note.author}</span>
              <IconButton
                icon={Trash2}
                label={`Delete the note on step ${note.step}`}
                onClick={() => setDoomed(note)}
              />
            </div>
            <p>{note.text}</p>
          </li>
        ))}
      </ol>
      {doomed && (
        <FormModal
          title={`Delete the note on step ${doomed.step}?`}
          description="It cannot be brought back."
          submitLabel="Delete"
          dangerous
          onSubmit={() => change({ notes: notes.filter((note) => note !== doomed) })}
          onClose={() => setDoomed(null)}
        />
      )}
    </>
  );
}
