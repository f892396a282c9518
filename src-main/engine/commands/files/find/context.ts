import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Visit } from '../../../world/files/walk.ts';

/** A file under consideration, with the starting point that led to it. */
export interface Candidate {
  visit: Visit;
  start: Bytes;
}

/** Only a part that runs a program or asks a question needs to be a generator. */
export type Predicate = (candidate: Candidate) => boolean | Run<boolean>;

/** One run of find: what the expression has set, and how it is going. */
export class Search {
  readonly proc: Proc;
  /** What remains to be done at the end, such as the last batch of `-exec ... +`. */
  readonly finishers: (() => Run<void>)[] = [];
  minDepth = 0;
  maxDepth = Number.POSITIVE_INFINITY;
  contentsFirst = false;
  oneFileSystem = false;
  extendedRegex = false;
  hasAction = false;
  quitting = false;
  status = 0;
  /** The moment from which ages are counted. */
  origin: number;

  constructor(proc: Proc) {
    this.proc = proc;
    this.origin = proc.world.now;
  }

  fail(message: Bytes): void {
    this.proc.warn(message);
    this.status = 1;
  }
}

/** Builds one part of the expression. `next` takes its next argument. */
export type Primary = (search: Search, next: () => Bytes, name: string) => Predicate;
