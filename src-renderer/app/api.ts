import { useCallback, useEffect, useState } from 'react';
import type { Bridge, Method, Request, Responses } from '#shared/api.ts';

declare global {
  interface Window {
    brownout: Bridge;
  }
}

/** Rejects with a message that is written for the user. */
export async function call<M extends Method>(method: M, request: Request<M>): Promise<Responses[M]> {
  const result = await window.brownout.call(method, request);
  if ('error' in result) throw new Error(result.error);
  return result.value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface Loaded<Value> {
  value?: Value;
  error?: string;
  reload(): void;
}

/** Runs `load` whenever it changes. The last value stays until the next one is in, so lists do not flicker. */
export function useLoaded<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  // A new attempt is what asks for a reload.
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value }),
      (error: unknown) => wanted && setState({ error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [load, attempt]);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return { ...state, reload };
}
