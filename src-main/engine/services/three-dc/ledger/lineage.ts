/** Rows in a row that one leader took in one term. A row's number differs between copies; its place in its term does not. */
export interface Stretch {
  /** Unique to one promotion. */
  term: string;
  writer: string;
  firstId: number;
  /** How many of the term's writes came before these. */
  skipped: number;
}

/** Where the rows of one copy of the ledger came from, oldest first. */
export interface Lineage {
  stretches: readonly Stretch[];
  lastId: number;
}

export type Span = Stretch & { lastId: number };

const spansOf = ({ stretches, lastId }: Lineage): Span[] =>
  stretches.map((stretch, at) => ({ ...stretch, lastId: (stretches[at + 1]?.firstId ?? lastId + 1) - 1 }));

export const lengthOf = ({ firstId, lastId }: Span): number => lastId - firstId + 1;

/** A copy always holds the first so many writes of a term. */
export function writesOf({ stretches, lastId }: Lineage, term: string): number {
  const at = stretches.findLastIndex((stretch) => stretch.term === term);
  const latest = stretches[at];
  return latest ? latest.skipped + (stretches[at + 1]?.firstId ?? lastId + 1) - latest.firstId : 0;
}

/** The rows of `own` after the first so many writes of each term. */
export function beyond(own: Lineage, writesIn: (term: string) => number): Span[] {
  return spansOf(own).flatMap((span) => {
    const shared = Math.max(0, writesIn(span.term) - span.skipped);
    return shared < lengthOf(span) ? { ...span, firstId: span.firstId + shared, skipped: span.skipped + shared } : [];
  });
}

/** The rows of `own` that `other` lacks. */
export const onlyIn = (own: Lineage, other: Lineage): Span[] => beyond(own, (term) => writesOf(other, term));

export const countOnlyIn = (own: Lineage, other: Lineage): number =>
  onlyIn(own, other).reduce((sum, span) => sum + lengthOf(span), 0);
