/** What became of a bundle's episodes, by id. */
export interface Arrivals {
  added: string[];
  /** Played on, or with a newer postmortem or notes. */
  updated: string[];
  known: string[];
  /** Those that brought a mark, which the player may have given themselves. */
  marked: string[];
}

/** A file that was refused has an `error`, and changed nothing. */
export interface ImportReport extends Arrivals {
  file: string;
  error: string | null;
}

export function describeArrivals({ added, updated, known, marked }: Arrivals): string {
  const counts: [string[], string][] = [
    [added, 'added'],
    [updated, 'updated'],
    [known, 'already here'],
    [marked, 'came with a mark'],
  ];
  return counts.flatMap(([ids, what]) => (ids.length > 0 ? `${ids.length} ${what}` : [])).join(', ') || 'no episodes';
}
