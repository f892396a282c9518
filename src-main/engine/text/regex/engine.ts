export type Spend = (work: number) => void;

/** Where the match and then each group start and end, in pairs. A group that took no part has -1. */
export type Spans = number[];

export interface Search {
  text: string;
  from: number;
  /** Any match will do, since the caller only asks whether there is one. */
  anyMatch: boolean;
  spend: Spend;
}

export type Engine = (search: Search) => Spans | null;
