import type { Bytes } from '../../../text/bytes.ts';
import type { Regex } from '../../../text/regex/index.ts';

/** A missing regex stands for the one that was used last. */
export type Address =
  | { kind: 'line'; line: number }
  | { kind: 'step'; first: number; step: number }
  | { kind: 'last' }
  | { kind: 'match'; regex: Regex | undefined }
  | { kind: 'further'; lines: number }
  | { kind: 'multiple'; of: number };

export type CaseChange = 'U' | 'L' | 'E' | 'u' | 'l';

/** Literal text, the number of a group, or a change of case. */
export type ReplacementPart = Bytes | number | { change: CaseChange };

export interface Substitution {
  regex: Regex | undefined;
  replacement: ReplacementPart[];
  /** The first match to replace, counted from 1. */
  occurrence: number;
  global: boolean;
  prints: boolean;
  evaluates: boolean;
  writesTo: Bytes | undefined;
}

export type Action =
  | { name: '=' | 'd' | 'D' | 'F' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' }
  | { name: 'a' | 'i' | 'c' | 'e' | 'r' | 'R' | 'w' | 'W'; text: Bytes }
  | { name: 'l' | 'q' | 'Q'; number: number | undefined }
  | Jump
  | { name: 's'; substitution: Substitution }
  | { name: 'y'; mapping: Map<Bytes, Bytes> };

/** `target` is the index of a command. A block goes there when its address does not match. */
export interface Jump {
  name: 'b' | 't' | 'T' | '{';
  target: number;
}

export interface Selector {
  from: Address | undefined;
  to: Address | undefined;
  negated: boolean;
}

export interface SedCommand extends Selector {
  action: Action;
}

/** The status for a failure to read or write. */
export const IO_FAILURE = 4;
