import { type Attempt, adversaryLevel, drawByNeed, levelOf, weakestKinds } from '#engine/drills/curriculum.ts';
import { type Drill, kindsOf, needsRepair, TIERS } from '#engine/drills/drill.ts';
import { generateDrill } from '#engine/drills/generator.ts';
import { Dice } from '#engine/world/chance.ts';
import { UserError } from '../errors.ts';
import type { Library } from '../library.ts';

/** The tiers are CloudSRE's, so they are drawn from its fleet. */
const TIER_FLEET = 'shop';
/** From this level on, half of the adversary's drills are the written death spirals. */
const SPIRAL_LEVEL = 4;

/** Who a drill is chosen for. Their attempts are read only if the choice depends on them. */
export interface Chooser {
  library: Library;
  attempts(): Attempt[];
}

const fromTier = (library: Library, tier: string, attempts: readonly Attempt[], dice: Dice): Drill | undefined =>
  drawByNeed(
    library.shelf.drills.filter((drill) => drill.tier === tier),
    attempts,
    dice,
  );

/** A generated drill with one of the player's weakest kinds of fault, in the fleet of that kind. */
function aimed(
  library: Library,
  pool: readonly Drill[],
  attempts: readonly Attempt[],
  level: number,
  seed: number,
): Drill {
  const dice = new Dice(seed, 'adversary');
  const repairs = pool.filter(needsRepair);
  const known = new Set(repairs.flatMap(kindsOf));
  const weak = weakestKinds(
    attempts.map((each) => ({ ...each, faults: each.faults.filter((kind) => known.has(kind)) })),
  );
  const aimAt = weak.length > 0 ? dice.pick(weak) : undefined;
  const { fleet } = dice.pick(
    repairs.filter((drill) => (aimAt ? kindsOf(drill).includes(aimAt) : drill.level <= level)),
  );
  return generateDrill(library.shelf.drills, { fleet: library.fleet(fleet), level, seed, aimAt });
}

function adversarial(library: Library, attempts: readonly Attempt[], seed: number): Drill {
  const dice = new Dice(seed, 'tier');
  const level = adversaryLevel(attempts);
  const spiral = level >= SPIRAL_LEVEL && dice.fraction() < 0.5 && fromTier(library, 'adversarial', attempts, dice);
  const pool = library.shelf.drills.filter((drill) => drill.fleet === TIER_FLEET);
  return spiral || aimed(library, pool, attempts, level, seed);
}

/** Undefined if `name` is no tier. `auto` is the tier of the player's level. */
export function drillOfTier({ library, attempts }: Chooser, name: string, seed: number): Drill | undefined {
  if (name !== 'auto' && !TIERS.some((tier) => tier === name)) return undefined;
  const past = attempts();
  const tier = name === 'auto' ? (TIERS[levelOf(past) - 1] ?? name) : name;
  return tier === 'adversarial'
    ? adversarial(library, past, seed)
    : fromTier(library, tier, past, new Dice(seed, 'tier'));
}

/** A drill that nobody has seen, at the player's level and aimed at what they find hardest. */
export function surpriseDrill({ library, attempts }: Chooser, seed: number): Drill {
  const past = attempts();
  if (library.shelf.drills.length === 0) throw new UserError('There is no drill to pick from.');
  return aimed(library, library.shelf.drills, past, Math.max(2, levelOf(past)), seed);
}
