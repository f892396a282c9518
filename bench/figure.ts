/** One row of the benchmark's table. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  /** A figure that is only there for comparison has none. */
  target?: { atLeast: number } | { atMost: number };
}

/** Each file in `measures` exports one as `measure`. The file's name is its name on the command line. */
export type Measure = () => Figure[] | Promise<Figure[]>;

/** For the cost of a job ten times the size: ten times, and a fifth more for the noise of measuring. */
export const GROWTH_TARGET = { atMost: 12 };
