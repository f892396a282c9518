import { useState } from 'react';
import { Annotations } from '#shared/annotations.ts';
import type { EpisodeRecord } from '#shared/api.ts';
import { call, messageOf } from '../app/api.ts';

export interface Annotating {
  annotations: Annotations;
  /** Why what is on the screen is not in the history. */
  error: string | null;
  change(change: Partial<Annotations>): void;
}

const LEFT_OVER = 'These changes could not be saved earlier.';
const keyOf = (episode: string): string => `unsaved-annotations ${episode}`;

function unsavedOf(episode: string): Annotations | undefined {
  return Annotations.safeParse(JSON.parse(localStorage.getItem(keyOf(episode)) ?? 'null')).data;
}

/** Every change is written at once. What the history refuses waits in the window's own storage, even past a restart. */
export function useAnnotations({ summary: { id }, annotations: stored }: EpisodeRecord): Annotating {
  const [unsaved] = useState(() => unsavedOf(id));
  const [annotations, setAnnotations] = useState(unsaved ?? stored);
  const [error, setError] = useState(unsaved ? LEFT_OVER : null);

  async function change(fields: Partial<Annotations>): Promise<void> {
    const changed = { ...annotations, ...fields };
    setAnnotations(changed);
    try {
      await call('history.annotate', { id, annotations: changed });
      localStorage.removeItem(keyOf(id));
      setError(null);
    } catch (failure) {
      setError(messageOf(failure));
      localStorage.setItem(keyOf(id), JSON.stringify(changed));
    }
  }

  return { annotations, error, change };
}
