import { CAUSES } from '#shared/causes.ts';
import type { TimelineKind } from '#shared/events.ts';
import type { Backstage } from '#shared/room.ts';
import type { RoomInput } from '#shared/terminal.ts';
import type { Scenario } from '../drills/scenario.ts';
import { UserError } from '../errors.ts';
import type { Fault } from '../faults/fault.ts';
import type { Conduct } from '../grading/conduct.ts';
import { strike } from '../services/pending.ts';
import { MINUTE } from '../text/time.ts';
import type { World } from '../world/world.ts';
import { type Injectable, injectablesIn, rehearse } from './injection.ts';
import { plainLine } from './messages.ts';
import { type Questions, questionsOf } from './stakeholders.ts';

/** As many as a drill may have of its own. */
const INJECTED_FAULTS = 8;

interface RoomSetup {
  /** Injected faults join its own, and are graded with them. */
  scenario: Scenario & { faults: Fault[] };
  world: World;
  conduct: Conduct;
  post(kind: TimelineKind, text: string, at?: number): void;
  /** Prints on the leader's terminal. */
  announce(text: string): void;
}

/** What comes to the players from outside: stakeholders' questions, and whatever a game master does. */
export class Room {
  readonly #setup: RoomSetup;
  readonly #injected = new Map<Fault, { label: string; at: number }>();
  #unasked: Questions;

  constructor(setup: RoomSetup) {
    this.#setup = setup;
    this.#unasked = questionsOf(setup.scenario.drill, setup.world.seed);
  }

  get #at(): number {
    return this.#setup.world.now - this.#setup.scenario.world.now;
  }

  /** Changes nothing until the result is called. Throws `UserError` for what cannot be done. */
  plan(input: RoomInput): () => void {
    if (input.kind === 'inject') return this.#planInjection(input.fault);
    if (input.kind === 'stakeholder') return () => this.#ask(input.from, input.asks);
    return () => this.#setup.post('room', input.paused ? 'The game master paused the drill' : 'The drill goes on');
  }

  /** Puts the drill's own questions whose time has come. */
  askIfDue(): void {
    const due = this.#unasked.filter(({ after }) => after * MINUTE <= this.#at);
    if (due.length > 0) this.#unasked = this.#unasked.filter((question) => !due.includes(question));
    for (const { from, asks } of due) this.#ask(from, asks);
  }

  /** Only at the end does the timeline say what was injected. */
  reveal(): void {
    for (const { label, at } of this.#injected.values())
      this.#setup.post('room', `The game master injected ${label}`, at);
  }

  backstage(): Backstage {
    const { scenario, world, conduct } = this.#setup;
    const start = scenario.world.now;
    return {
      at: this.#at,
      faults: scenario.faults.map((fault) => ({
        component: fault.components[0],
        cause: CAUSES[fault.causes[0]],
        chain: [...fault.chain],
        fix: fault.fix.map(({ command }) => command),
        present: fault.repair ? !fault.repair.isDone(world, start) : null,
        injectedAt: this.#injected.get(fault)?.at ?? null,
        clues: fault.clues.map((clue) => ({ text: clue.finding, step: conduct.clues.get(clue) ?? null })),
      })),
      questions: conduct.questions.map(({ from, asks, time, answeredInStep }) => ({
        from,
        asks,
        at: time - start,
        answeredInStep,
      })),
      injectable: this.#injectable().map(({ token, label }) => ({ token, label })),
    };
  }

  /** In a false alarm, the right answer is that nothing is wrong. */
  #injectable(): Injectable[] {
    const { scenario, world } = this.#setup;
    return scenario.drill.type === 'false-alarm' ? [] : injectablesIn(world);
  }

  #planInjection(token: number): () => void {
    const { scenario, world, conduct } = this.#setup;
    const chosen = this.#injectable().find((each) => each.token === token);
    if (!chosen) throw new UserError('There is no such fault for this drill.');
    if (this.#injected.size >= INJECTED_FAULTS)
      throw new UserError(`At most ${INJECTED_FAULTS} faults can be injected into one episode.`);
    const { fault, strikes } = rehearse(chosen, world, scenario.world.now);
    return () => {
      for (const each of strikes) strike(world, each);
      scenario.faults.push(fault);
      this.#injected.set(fault, { label: chosen.label, at: this.#at });
      conduct.injections.push(world.now);
      // No earlier step can be the one that made the fix whole.
      for (const step of conduct.steps) step.worldAfter = null;
    };
  }

  #ask(who: string, what: string): void {
    const { conduct, world, post, announce } = this.#setup;
    const [from, asks] = [plainLine(who), plainLine(what)];
    conduct.questions.push({ from, asks, time: world.now, answeredInStep: null });
    post('stakeholder', `${from} asks: ${asks}`);
    announce(`[${from} asks: ${asks} Answer with "incident update".]`);
  }
}
