import { type ReactNode, useState } from 'react';
import type { EpisodeRecord, Postmortem } from '#shared/api.ts';
import { call, messageOf } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { ProseField } from '../components/prose-field.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import type { Scene } from '../episode/scene.ts';
import { Timeline } from '../panels/timeline.tsx';
import { Section } from './section.tsx';

const FIELDS: [field: keyof Postmortem, label: string, prompt: string][] = [
  ['impact', 'Impact', 'Who was affected, how badly, and for how long?'],
  ['factors', 'Contributing factors', 'What made this possible, or hard to see? Name conditions, not people.'],
  ['actions', 'Action items', 'What would prevent it, catch it sooner, or make it matter less?'],
];
const BLANK: Postmortem = { impact: '', factors: '', actions: '' };

/** Text that could not be saved waits here, so that leaving the screen does not lose it. */
const unsaved = new Map<string, { text: Postmortem; error: string }>();

export function PostmortemForm({ record, scene }: { record: EpisodeRecord; scene: Scene }): ReactNode {
  const { id } = record.summary;
  const [text, setText] = useState(unsaved.get(id)?.text ?? record.postmortem ?? BLANK);
  const [error, setError] = useState(unsaved.get(id)?.error ?? null);
  const [saved, setSaved] = useState(record.postmortem !== null);

  /** Every change is written at once. There is no timer for quitting or exporting to outrun. */
  async function save(postmortem: Postmortem): Promise<void> {
    setText(postmortem);
    try {
      await call('history.postmortem', { id, postmortem });
      unsaved.delete(id);
      setSaved(true);
    } catch (failure) {
      unsaved.set(id, { text: postmortem, error: messageOf(failure) });
    }
    setError(unsaved.get(id)?.error ?? null);
  }

  const status = saved ? 'Saved' : 'Saved as you type';
  return (
    <Section title="Postmortem" aside={<span role="status">{error === null ? status : 'Not saved'}</span>}>
      {error !== null && (
        <div className="row" role="alert">
          <p className="bad grow">{error}</p>
          <Button onClick={() => save(text)}>Save again</Button>
        </div>
      )}
      <div className="columns">
        <div className="stack">
          {FIELDS.map(([field, label, prompt]) => (
            <ProseField
              key={field}
              label={label}
              placeholder={prompt}
              value={text[field]}
              onChange={(value) => save({ ...text, [field]: value })}
            />
          ))}
        </div>
        <div className="stack">
          <h3>Timeline</h3>
          <ScrollRegion label="Timeline" className="postmortem-timeline">
            <Timeline entries={scene.timeline} />
          </ScrollRegion>
        </div>
      </div>
    </Section>
  );
}
