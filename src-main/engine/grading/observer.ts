import type { Scenario } from '../drills/scenario.ts';
import type { Job } from '../kernel/job.ts';
import { differsFromDisk } from '../services/drift.ts';
import { type Placed, serviceNameOf } from '../services/service.ts';
import { CUSTOMERS, errorShare } from '../world/meters.ts';
import { copyWorld, hostNamed, type World } from '../world/world.ts';
import { blankConduct, type Conduct, hasSource, type StepRecord } from './conduct.ts';
import { damageIn } from './damage.ts';

/** Enough for an edit and a restart on every host of a fleet. */
const KEPT_CHANGES = 64;
const KEPT_WORLDS = 32;
const COLOURS = /\x1b\[[\d;]*[mK]/g;

/** Watches an episode and keeps its `Conduct`. It looks at what commands read, printed and changed. */
export class Observer {
  readonly conduct: Conduct = blankConduct();
  readonly #scenario: Scenario;
  readonly #world: World;
  readonly #bystanders = new Map<StepRecord, Placed[]>();

  constructor(scenario: Scenario, world: World) {
    this.#scenario = scenario;
    this.#world = world;
  }

  stepBegan(job: Job): StepRecord {
    const world = this.#world;
    const { steps, touchedServices } = this.conduct;
    const step: StepRecord = {
      number: steps.length + 1,
      startedAt: world.now,
      endedAt: null,
      tallyBefore: { ...world.tally },
      errorsBefore: errorShare(world.meters.get(CUSTOMERS)),
      changes: [],
      changeCount: 0,
      needlesslyEnded: [],
      paperwork: null,
      worldAfter: null,
    };
    steps.push(step);
    job.onChange = (change) => {
      step.changeCount++;
      if (step.changes.length < KEPT_CHANGES) step.changes.push(change);
      const service = change.kind === 'unit' && world.fleet.serviceNames.get(change.host)?.get(change.subject);
      if (service) touchedServices.add(service);
    };
    this.#bystanders.set(step, this.#runningBystanders());
    return step;
  }

  printed(step: StepRecord, job: Job, text: string): void {
    const { clues, shown } = this.conduct;
    for (const { until } of this.#scenario.drill.guide)
      if (typeof until === 'object' && text.replace(COLOURS, '').includes(until.shown)) shown.add(until.shown);
    if (job.sources.size === 0) return;
    let plain: string | undefined;
    for (const fault of this.#scenario.faults) {
      for (const clue of fault.clues) {
        if (clues.has(clue) || !hasSource(job.sources, clue)) continue;
        plain ??= text.replace(COLOURS, '');
        if (clue.line.test(plain)) clues.set(clue, step.number);
      }
    }
  }

  read(job: Job): void {
    for (const source of job.sources) this.conduct.sourcesRead.add(source);
  }

  stepEnded(step: StepRecord, job: Job): void {
    const { steps, damageSteps } = this.conduct;
    step.endedAt = this.#world.now;
    this.read(job);
    const before = this.#bystanders.get(step);
    this.#bystanders.delete(step);
    if (!before || step.changeCount === 0) return;
    const ended = before.filter((placed) => !placed.host.processes.has(placed.process.pid) && !differsFromDisk(placed));
    step.needlesslyEnded = ended.map(serviceNameOf);
    step.worldAfter = copyWorld(this.#world);
    const oldest = steps.filter((each) => each.worldAfter).at(-KEPT_WORLDS - 1);
    if (oldest) oldest.worldAfter = null;
    const damage = damageIn(this.#scenario, this.#world);
    for (const { text } of damage) if (!damageSteps.has(text)) damageSteps.set(text, step.number);
    this.conduct.damagePoints = damage.reduce((sum, { points }) => sum + points, 0);
  }

  ticked(): void {
    const { now, meters } = this.#world;
    const { requests = 0, errors = 0 } = meters.get(CUSTOMERS) ?? {};
    this.conduct.traffic.push({ time: now, served: requests - errors, failed: errors });
  }

  /** The running services that no fault involves. */
  #runningBystanders(): Placed[] {
    const world = this.#world;
    const running: Placed[] = [];
    for (const [name, spec] of world.fleet.services) {
      const host = hostNamed(world, spec.host);
      const process = host.processes.get(host.units.get(spec.unit)?.mainPid ?? 0);
      if (process && !this.#scenario.faults.some((fault) => fault.involves.includes(name)))
        running.push({ world, host, process });
    }
    return running;
  }
}
