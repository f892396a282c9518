import { useCallback, useEffect } from 'react';
import { create } from 'zustand';
import { type Loaded, useLoaded } from '../app/api.ts';
import { SILENCE, type Stream, streamAfter } from './stream.ts';

const useStreams = create<Record<string, Stream>>(() => ({}));

const keyOf = (episode: string, role: string): string => `${episode} ${role}`;

/** Keeps what models are saying, whichever screen is shown. */
export function followCalls(): void {
  window.brownout.subscribe((push) => {
    if (push.kind !== 'activity' && push.kind !== 'called') return;
    const key = keyOf(push.episode, push.role);
    const { [key]: stream = SILENCE, ...others } = useStreams.getState();
    if (push.kind === 'called') useStreams.setState(others, true);
    else useStreams.setState({ [key]: streamAfter(stream, push.progress, Date.now()) });
  });
}

export function useStream(episode: string, role: string): Stream | undefined {
  return useStreams((streams) => streams[keyOf(episode, role)]);
}

/** Loads something of an episode's trace, and again after each call. */
export function useTraced<Value>(episode: string, load: (id: string) => Promise<Value>): Loaded<Value> {
  const loaded = useLoaded(useCallback(() => load(episode), [load, episode]));
  const { reload } = loaded;
  useEffect(
    () => window.brownout.subscribe((push) => push.kind === 'called' && push.episode === episode && reload()),
    [episode, reload],
  );
  return loaded;
}
