import { useCallback } from 'react';
import type { WhatIf } from '#shared/what-if.ts';
import { call, type Loaded, useLoaded } from '../app/api.ts';

/** There is none before the episode has ended. */
export function useWhatIf(id: string, hasEnded: boolean): Loaded<WhatIf | null> {
  return useLoaded(useCallback(async () => (hasEnded ? call('history.whatIf', { id }) : null), [id, hasEnded]));
}
