import type { Json } from './json.ts';

/** A pattern is the variables that it binds, each with the keys that lead to its part of the value. */
export type Pattern = { name: string; keys: Node[] }[];

export interface Fold {
  kind: 'reduce' | 'foreach';
  source: Node;
  pattern: Pattern;
  start: Node;
  update: Node;
  extract: Node;
}

export type Node =
  | Fold
  | { kind: 'identity' }
  | { kind: 'literal'; value: Json }
  | { kind: 'variable' | 'break'; name: string; at: number }
  | { kind: 'call'; name: string; args: Node[]; at: number }
  | { kind: 'index'; target: Node; key: Node; optional?: boolean }
  | { kind: 'iterate'; target: Node; optional?: boolean }
  | { kind: 'string'; parts: Node[] }
  | { kind: 'array' | 'negate'; body: Node }
  /** Keys and values in turn. */
  | { kind: 'object'; parts: Node[] }
  | { kind: 'comma'; parts: Node[] }
  | { kind: 'pipe' | 'alternative'; left: Node; right: Node }
  | { kind: 'binary' | 'assign'; operator: string; left: Node; right: Node }
  | { kind: 'if'; test: Node; yes: Node; no: Node }
  | { kind: 'try'; body: Node; handler: Node }
  | { kind: 'label'; name: string; body: Node }
  | { kind: 'bind'; source: Node; patterns: Pattern[]; body: Node }
  | { kind: 'define'; name: string; parameters: string[]; body: Node; rest: Node };

export type NodeOf<Kind> = Node & { kind: Kind };

export const IDENTITY: Node = { kind: 'identity' };
export const EMPTY: Node = { kind: 'comma', parts: [] };

export const literal = (value: Json): Node => ({ kind: 'literal', value });
export const call = (name: string, args: Node[], at: number): Node => ({ kind: 'call', name, args, at });
