import { stringify } from 'yaml';
import type { Split } from '#shared/evaluation.ts';
import { UserError } from '../errors.ts';
import { FAULT_KINDS } from '../faults/index.ts';
import type { Fleet } from '../fleets/fleet.ts';
import { Dice } from '../world/chance.ts';
import { isSolvable } from './check.ts';
import { type Drill, type FaultSpec, kindsOf, needsRepair, parseDrill } from './drill.ts';
import { splitOf } from './split.ts';

const ATTEMPTS = 40;
/** A written drill that is longer is a set piece, whose faults need the whole fleet to themselves. */
const LONGEST_MINUTES = 30;
const STORY =
  'You have the pager, and it has gone off. Nobody has looked yet, and there may be more than one thing wrong.';

/** By level: how many drills' faults go into one, and how many decoys. */
const RECIPES = [
  { parts: 1, decoys: 0 },
  { parts: 1, decoys: 2 },
  { parts: 2, decoys: 1 },
  { parts: 2, decoys: 3 },
  { parts: 3, decoys: 3 },
];

export interface Order {
  fleet: Fleet;
  level: number;
  seed: number;
  /** A kind of fault that the drill must have. */
  aimAt?: string;
  split?: Split;
}

export const generatedId = (fleet: string, level: number): string => `generated_${fleet.replaceAll('-', '_')}_${level}`;

/** A drill can lend its faults if they need nothing else of it. Those that follow from one another stay together. */
const canLend = (drill: Drill): boolean =>
  needsRepair(drill) &&
  !drill.solution &&
  !drill.guided &&
  drill.setup.length === 0 &&
  drill.minutes <= LONGEST_MINUTES;

function chooseParts(lenders: readonly Drill[], { level, aimAt, split }: Order, dice: Dice): Drill[] {
  const easyEnough = lenders.filter((drill) => drill.level <= level);
  const aimed = lenders.filter((drill) =>
    split === 'test' ? splitOf(drill) === split : kindsOf(drill).includes(aimAt ?? ''),
  );
  const easiest = Math.min(...aimed.map((drill) => drill.level));
  const firsts = aimed.length > 0 ? aimed.filter((drill) => drill.level <= Math.max(level, easiest)) : easyEnough;
  const parts = firsts.length > 0 ? [dice.pick(firsts)] : [];
  while (parts.length > 0 && parts.length < (RECIPES[level - 1]?.parts ?? 1)) {
    const used = parts.flatMap(kindsOf);
    const others = easyEnough.filter((drill) => drill.faults.length === 1 && !used.includes(kindsOf(drill)[0] ?? ''));
    if (others.length === 0) break;
    parts.push(dice.pick(others));
  }
  // What hurts customers comes first: it is what pages, and what a diagnosis should name.
  return parts.sort((a, b) => Number(a.type === 'latent') - Number(b.type === 'latent'));
}

function faultsOf(parts: readonly Drill[], { fleet, level }: Order, dice: Dice): FaultSpec[] {
  const faults = parts.flatMap((part, place) =>
    part.faults.map((fault, index) =>
      place > 0 && index === 0 && part.type === parts[0]?.type ? { ...fault, independent: true } : fault,
    ),
  );
  const last = faults.at(-1);
  const frontDoor = [...fleet.services].find(([, spec]) => spec.port === fleet.traffic.port)?.[0];
  const mayWait = last && frontDoor && parts.length > 1 && level >= 4 && FAULT_KINDS.get(last.kind)?.canWait;
  return mayWait && dice.fraction() < 0.5 ? faults.with(-1, { ...last, when: { healthy: frontDoor } }) : faults;
}

function compose(drills: readonly Drill[], order: Order, dice: Dice): Drill {
  const { fleet, level } = order;
  const own = drills.filter((drill) => drill.fleet === fleet.name);
  const parts = chooseParts(
    own.filter((drill) => canLend(drill) && (order.split !== 'train' || splitOf(drill) === 'train')),
    order,
    dice,
  );
  if (!parts[0]) throw new UserError(`${fleet.name} has no faults for a drill of level ${level}.`);
  const known = own.flatMap((drill) => drill.decoys);
  const drawn = Array.from({ length: known.length > 0 ? (RECIPES[level - 1]?.decoys ?? 0) : 0 }, () =>
    dice.pick(known),
  );
  const fields = {
    id: generatedId(fleet.name, level),
    version: 1,
    title: 'An incident that nobody wrote',
    type: parts[0].type,
    fleet: fleet.name,
    level,
    minutes: Math.min(
      LONGEST_MINUTES,
      parts.reduce((sum, part) => sum + part.minutes, 0),
    ),
    tags: [...new Set(parts.flatMap((part) => part.tags))],
    story: STORY,
    faults: faultsOf(parts, order, dice),
    decoys: [...new Map(drawn.map((decoy) => [JSON.stringify(decoy), decoy])).values()],
  };
  return parseDrill(stringify(fields, { aliasDuplicateObjects: false }), 'a generated drill');
}

/** A new drill from the faults and decoys of `drills`. Its reference solution has solved it on `order.seed`. */
export function generateDrill(drills: readonly Drill[], order: Order): Drill {
  const { fleet, level, seed } = order;
  const dice = new Dice(seed, generatedId(fleet.name, level));
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const drill = compose(drills, order, dice);
    if ((!order.split || splitOf(drill) === order.split) && isSolvable(drill, fleet, seed)) return drill;
  }
  throw new UserError(
    `No solvable drill of level ${level} came out for ${fleet.name} on seed ${seed}. Try another seed.`,
  );
}
