import { z } from 'zod';
import { UserError } from '../errors.ts';
import type { Fault, FaultKind } from '../faults/fault.ts';
import { FAULT_KINDS } from '../faults/index.ts';
import { Stage } from '../faults/stage.ts';
import { handsOff } from '../grading/hands-off.ts';
import { decodeUtf8 } from '../text/bytes.ts';
import { Dice, hash } from '../world/chance.ts';
import type { Pending, World } from '../world/world.ts';

/** A fault that a game master can set loose. The log, which players can read, holds only its `token`. */
export interface Injectable {
  token: number;
  label: string;
  kind: FaultKind;
  params: unknown;
}

/** Every combination of a kind's choices. Its other parameters keep their defaults. */
function choicesOf({ params }: FaultKind): Record<string, unknown>[] {
  const fields = params instanceof z.ZodObject ? Object.entries(params.shape) : [];
  let combinations: Record<string, unknown>[] = [{}];
  for (const [name, field] of fields) {
    if (field instanceof z.ZodEnum)
      combinations = combinations.flatMap((rest) => field.options.map((value) => ({ ...rest, [name]: value })));
  }
  return combinations;
}

/** A kind that lays down a past cannot begin in the middle of a drill. */
export function injectablesIn({ fleet, seed }: World): Injectable[] {
  const kinds = [...FAULT_KINDS.values()].filter(
    (kind) => kind.canWait && !kind.prepare && kind.fleet === (fleet.like ?? fleet.name),
  );
  return kinds.flatMap((kind) =>
    choicesOf(kind).flatMap((choices) => {
      const { success, data: params } = kind.params.safeParse(choices);
      const label = [kind.name.replaceAll('_', ' '), Object.values(choices).join(', ')].filter(Boolean).join(': ');
      return success ? { token: hash(seed, label), label, kind, params } : [];
    }),
  );
}

/** Tries the fault on a copy of the world, and gives the shell text that does its damage. Throws `UserError` if it would not take. */
export function rehearse(
  { kind, params, label }: Injectable,
  world: World,
  since: number,
): { fault: Fault; strikes: Pending[] } {
  const machine = handsOff(world);
  machine.world.pending = [];
  const stage = new Stage(machine, new Dice(world.seed, `${label} at ${world.now}`), 'the game master');
  try {
    const fault = kind.inject(stage, params);
    const strikes = machine.world.pending.splice(0);
    if (fault.repair?.isDone(world, since) !== false) {
      for (const { host, script } of strikes) stage.on(host).sh(decodeUtf8(script));
      return { fault, strikes };
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  throw new UserError(`"${label}" cannot strike now: what it would break is broken already, or has been changed.`);
}
