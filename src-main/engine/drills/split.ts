import type { Split } from '#shared/evaluation.ts';
import { hash } from '../world/chance.ts';
import { type Drill, kindsOf } from './drill.ts';

const ONE_IN = 4;

/** It depends on the name alone, so a new kind of fault never moves an old one. */
export const isHeldOut = (kind: string): boolean => hash(0, kind) % ONE_IN === 0;

/** A drill is for testing if any of its faults is of a kind that training never meets. */
export const splitOf = (drill: Drill): Split => (kindsOf(drill).some(isHeldOut) ? 'test' : 'train');
