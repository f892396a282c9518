import { createContext, type ReactNode, useContext, useState } from 'react';
import { formatNumber } from '../format.ts';

/** How many of a log's entries are drawn at first. A replay draws its logs anew at each seek, and so sets a limit. */
export const LogLength = createContext(Number.POSITIVE_INFINITY);

const MORE_ENTRIES = 200;

/** The end of a log, and a button for what came before it, if anything did. */
export function useLatest<Entry>(entries: readonly Entry[]): [shown: Entry[], earlier: ReactNode] {
  const length = useContext(LogLength);
  const [more, setMore] = useState({ count: 0, of: 0 });
  const extra = more.of === entries.length ? more.count : 0;
  const hidden = Math.max(0, entries.length - length - extra);
  const earlier = hidden > 0 && (
    <button type="button" className="link" onClick={() => setMore({ count: extra + MORE_ENTRIES, of: entries.length })}>
      Show earlier entries ({formatNumber(hidden)})
    </button>
  );
  return [entries.slice(hidden), earlier];
}
