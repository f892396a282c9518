import type { ReactNode } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { navigate } from '../app/navigation.ts';
import { Section } from '../debrief/section.tsx';
import { CommentField, MarkField, SaveFailure } from './fields.tsx';
import { NoteList } from './note-list.tsx';
import type { Annotating } from './use-annotations.ts';

/** The instructor's part of a debrief. */
export function NotesSection({
  summary: { id, score },
  annotating,
}: {
  summary: EpisodeSummary;
  annotating: Annotating;
}): ReactNode {
  return (
    <Section title="Instructor’s notes" aside={annotating.error === null ? 'Kept as you type' : 'Not saved'}>
      <SaveFailure {...annotating} />
      <div className="columns">
        <div className="stack">
          <MarkField {...annotating} score={score} />
          <CommentField {...annotating} />
        </div>
        <div className="stack">
          <h3>Pinned notes</h3>
          <NoteList
            {...annotating}
            empty="None yet. In the replay, go to a step and press N."
            onStep={(step) => navigate({ screen: 'replay', id, step })}
          />
        </div>
      </div>
    </Section>
  );
}
