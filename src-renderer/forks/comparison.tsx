import { type ReactNode, useCallback } from 'react';
import type { Pair } from '#shared/match.ts';
import { call, useLoaded } from '../app/api.ts';
import { SideBySide } from '../arena/match-replay.tsx';
import { VerdictReport } from '../arena/verdict.tsx';
import { NotLoaded } from '../components/empty-state.tsx';

/** Two episodes of one drill, shown as the arena shows a match. */
export function Comparison({ ids, replaying }: { ids: Pair<string>; replaying?: boolean }): ReactNode {
  const [a, b] = ids;
  const loaded = useLoaded(useCallback(() => call('history.compare', { ids: [a, b] }), [a, b]));
  if (!loaded.value) return <NotLoaded what="the comparison" loaded={loaded} />;
  return replaying ? (
    <SideBySide match={loaded.value} compared={ids} />
  ) : (
    <VerdictReport match={loaded.value} compared={ids} />
  );
}
