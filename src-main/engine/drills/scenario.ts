import type { Frame } from '#shared/panels.ts';
import { UserError } from '../errors.ts';
import { DECOYS } from '../faults/decoys.ts';
import type { Fault } from '../faults/fault.ts';
import { FAULT_KINDS } from '../faults/index.ts';
import { makeRoutineChanges } from '../faults/props/routine.ts';
import { mislead } from '../faults/shop/misleading-signal.ts';
import { Stage } from '../faults/stage.ts';
import { bootFleet } from '../fleets/boot.ts';
import type { Fleet } from '../fleets/fleet.ts';
import type { Machine } from '../kernel/machine.ts';
import { compactLogs } from '../services/logs.ts';
import { frameOf } from '../services/monitoring/health.ts';
import { MINUTE, SECOND } from '../text/time.ts';
import { Dice } from '../world/chance.ts';
import type { Pending, World } from '../world/world.ts';
import { choicesOf, type Drill, type FaultSpec, misfitsOf } from './drill.ts';
import { Recent } from './recent.ts';

/** How much of the past the panels show. */
const SHOWN_PAST_MS = 30 * MINUTE;
/** For a fleet's `morning` and a drill's `setup` together. */
const SETUP_MS = 3 * MINUTE;
const KEPT_MORNINGS = 32;
const KEPT_SCENARIOS = 16;

/** A drill on one seed, at the moment of the page. Nothing runs in its world: play goes on in a copy. */
export interface Scenario {
  drill: Drill;
  world: World;
  faults: readonly Fault[];
  past: readonly { at: number; frame: Frame }[];
}

interface Plan {
  prepare(): void;
  inject(): Fault;
}

function plan(stage: Stage, { kind: name, when: _, independent: __, ...given }: FaultSpec): Plan {
  const kind = FAULT_KINDS.get(name);
  if (!kind) throw new UserError(`there is no fault kind "${name}"`);
  const chosen = Object.entries(given).map(([key, value]) => [key, stage.dice.pick(choicesOf(value))]);
  const params = kind.params.parse(Object.fromEntries(chosen));
  return { prepare: () => kind.prepare?.(stage, params), inject: () => kind.inject(stage, params) };
}

function setUp(stage: Stage, lines: readonly string[]): void {
  const deadline = stage.world.now + SETUP_MS;
  for (const line of lines)
    stage.sh(line, { deadline, why: `${SETUP_MS / MINUTE} simulated minutes (the set-up time limit)` });
}

/** Running commands live outside the world's data, so a world is handed on at a tick when none is left. */
function waitForCron(machine: Machine): void {
  let ticksLeft = 30;
  do machine.runUntil(machine.world.tickedAt + machine.tickMs);
  while (machine.procs.length > 0 && --ticksLeft > 0);
}

type Frames = { time: number; frame: Frame }[];

/** Drills that differ only in their faults have the same morning on a seed, and it is half of their past. */
const mornings = new Recent<{ machine: Machine; frames: Frames }>(KEPT_MORNINGS);

function morningKey(drill: Drill, fleet: Fleet, seed: number): unknown[] | undefined {
  if (drill.faults.some(({ kind }) => FAULT_KINDS.get(kind)?.prepare)) return undefined;
  return [fleet, seed, JSON.stringify([drill.setup, drill.decoys.filter((decoy) => typeof decoy === 'string')])];
}

/**
 * Plays a drill's past: a quiet morning, the onset of each fault, and the minute or so that a page takes. `afresh` uses
 * no morning that was kept.
 */
export function buildScenario(drill: Drill, fleet: Fleet, seed: number, { afresh = false } = {}): Scenario {
  for (const { message } of misfitsOf(drill, fleet)) throw new UserError(message);
  const key = afresh ? undefined : morningKey(drill, fleet, seed);
  const kept = key && mornings.get(key);
  const machine = kept?.machine.copy() ?? bootFleet(fleet, seed);
  const { world } = machine;
  const stageFor = (topic: string, waitsFor?: string): Stage => new Stage(machine, new Dice(seed, topic), waitsFor);
  const stage = stageFor('morning');
  const quietMs = stage.dice.between(11, 14) * MINUTE;
  const decoysAfterMs = stage.dice.between(20, 90) * SECOND;
  const plans = drill.faults.map((spec, index) => plan(stageFor(`fault ${index}`, spec.when?.healthy), spec));
  const frames: Frames = [...(kept?.frames ?? [])];
  const keepFrame = (): number => frames.push({ time: world.now, frame: frameOf(world, 0) });
  if (!kept) {
    makeRoutineChanges(stageFor('routine changes'));
    for (const each of plans) each.prepare();
    setUp(stage, [...fleet.morning, ...drill.setup]);
    machine.onTick = keepFrame;
    const quietUntil = world.now + quietMs;
    stage.pass(decoysAfterMs);
    for (const decoy of drill.decoys) if (typeof decoy === 'string') DECOYS[decoy](stageFor(decoy));
    stage.pass(Math.max(0, quietUntil - world.now));
    const copy = key && machine.copy();
    if (key && copy) mornings.keep(key, { machine: copy, frames: [...frames] });
  }
  machine.onTick = keepFrame;
  const pending: Pending[] = [];
  const faults = plans.map((each) => {
    const fault = each.inject();
    // A service may look healthy before the first fault shows, so nothing waits for it until the page.
    pending.push(...world.pending.splice(0));
    return fault;
  });
  // These come after the onset, where they can be taken for its cause.
  for (const decoy of drill.decoys) {
    if (typeof decoy !== 'string') mislead(stageFor(decoy.misleading_signal), decoy.misleading_signal);
  }
  stage.passInDetail(stage.dice.between(35, 55) * 2 * SECOND);
  waitForCron(machine);
  machine.onTick = undefined;
  world.pending = pending;
  compactLogs(world);
  const [crash] = machine.crashes;
  if (crash) throw crash;
  const past = frames
    .filter(({ time }) => time > world.now - SHOWN_PAST_MS)
    .map(({ time, frame }) => {
      const alerts = frame.alerts.map((alert) => ({ ...alert, since: alert.since - world.now }));
      return { at: time - world.now, frame: { ...frame, alerts } };
    });
  return { drill, world, faults, past };
}

const scenarios = new Recent<Scenario>(KEPT_SCENARIOS);

/** Like `buildScenario`, for those who leave its world as it is. A drill that is started again starts at once. */
export function sharedScenario(drill: Drill, fleet: Fleet, seed: number): Scenario {
  const key = [drill, fleet, seed];
  return scenarios.get(key) ?? scenarios.keep(key, buildScenario(drill, fleet, seed));
}

/** A healthy fleet, a minute into its morning. */
export function quietWorld(fleet: Fleet, seed: number): World {
  const stage = new Stage(bootFleet(fleet, seed), new Dice(seed, 'morning'));
  setUp(stage, fleet.morning);
  stage.pass(MINUTE);
  waitForCron(stage.machine);
  return stage.world;
}
