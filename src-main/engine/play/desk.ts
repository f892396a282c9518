import { CAUSES, type Cause, type UpdateStatus } from '#shared/causes.ts';
import type { Briefing } from '#shared/drill.ts';
import type { EventOf, TimelineKind } from '#shared/events.ts';
import { PERSON_NAME_CHARS } from '#shared/limits.ts';
import type { EndReason, Paperwork } from '#shared/scorecard.ts';
import type { Seat } from '#shared/team.ts';
import { needsRepair } from '../drills/drill.ts';
import type { Scenario } from '../drills/scenario.ts';
import { type Conduct, customersAreServed } from '../grading/conduct.ts';
import type { Observer } from '../grading/observer.ts';
import { namesFault } from '../grading/parts.ts';
import { judge, type Verdict } from '../grading/verdict.ts';
import type { Job } from '../kernel/job.ts';
import { CommandError } from '../kernel/run.ts';
import { frameOf } from '../services/monitoring/health.ts';
import { SECOND } from '../text/time.ts';
import type { World } from '../world/world.ts';
import { briefingPage, roleText } from './briefing-page.ts';
import { nextHint } from './coach.ts';
import { MISUSE, wrapped } from './messages.ts';
import { statusPage } from './status-page.ts';

const COLLEAGUE_DELAY_MS = 90 * SECOND;

const PAPERWORK = {
  update: 'communicated',
  note: 'noted',
  escalation: 'escalated',
  diagnosis: 'diagnosed',
  answer: 'answered',
  handoff: 'noted',
  resolve: 'closed',
} as const satisfies Partial<Record<TimelineKind, Paperwork>>;

/** Who began a step. */
export interface Author {
  seat: Seat;
  isPerson: boolean;
  /** Who sent its input. */
  actor: string;
}

export interface DeskSetup {
  scenario: Scenario;
  world: World;
  observer: Observer;
  briefing: Briefing;
  handOver(delegation: Omit<EventOf<'delegation'>, 'type' | 'at'>): void;
  post(kind: TimelineKind, text: string, step: number | null): void;
}

/** The incident's paperwork: what `incident` does. Each verb returns what it prints. */
export class Desk {
  readonly briefing: Briefing;
  /** Set once the player has asked to finish. */
  ending: { reason: EndReason; verdict: Verdict } | undefined;
  /** The seat whose turn it is. */
  floor: Seat;
  readonly #authors = new Map<number, Author>();
  /** To whom each actor has passed their keyboard. */
  readonly #holders = new Map<string, string>();
  readonly #setup: DeskSetup;
  readonly #conduct: Conduct;
  readonly #steps = new WeakMap<Job, number>();
  #colleague: { answersAt: number; step: number } | undefined;

  constructor(setup: DeskSetup) {
    this.#setup = setup;
    this.#conduct = setup.observer.conduct;
    this.briefing = setup.briefing;
    this.floor = setup.briefing.seats[0] ?? 'solo';
  }

  admit(job: Job, step: number, author: Author): void {
    this.#steps.set(job, step);
    this.#authors.set(step, author);
  }

  holderFor(actor: string): string {
    return this.#holders.get(actor) ?? actor;
  }

  handOff(step: number, name: string): string {
    if (name.length > PERSON_NAME_CHARS)
      throw new CommandError(`a name holds at most ${PERSON_NAME_CHARS} characters`, MISUSE);
    const actor = this.#authors.get(step)?.actor ?? '';
    this.#say('handoff', `${this.holderFor(actor)} passed the keyboard to ${name}`, step);
    this.#holders.set(actor, name);
    return `${name} has the keyboard.\n`;
  }

  isLeader(step: number): boolean {
    return this.#authors.get(step)?.seat === this.briefing.seats[0];
  }

  delegate(step: number, to: Seat, message: string): string {
    const from = this.#authors.get(step)?.seat ?? 'solo';
    if (from === 'solo')
      throw new CommandError('you are on your own in this drill; "incident escalate" pages a colleague');
    if (from === to) throw new CommandError(`you are ${to}`);
    // The orchestrator may call a specialist off. Nobody else speaks out of turn.
    if (from !== this.floor && !this.isLeader(step)) throw new CommandError(`${this.floor} has the floor`);
    this.#mark(step, 'delegated');
    this.floor = to;
    this.#setup.handOver({ step, from, to, message });
    return `${to} has the floor.\n`;
  }

  stepOf(job: Job): number | undefined {
    this.#setup.observer.read(job);
    return this.#steps.get(job);
  }

  brief(step: number): string {
    return this.briefFor(this.#authors.get(step)?.seat ?? 'solo');
  }

  briefFor(seat: Seat): string {
    const { world, briefing } = this.#setup;
    const page = briefingPage(briefing, frameOf(world, briefing.pagedAt), world.now - briefing.pagedAt);
    return `${page}\n${roleText(world.fleet, seat)}`;
  }

  status(): string {
    const { world, briefing } = this.#setup;
    this.#conduct.lookedAtStatus = true;
    return statusPage(frameOf(world, briefing.pagedAt), world.now - briefing.pagedAt);
  }

  hint(step: number): string {
    if (this.briefing.mode === 'exam') throw new CommandError('there are no hints in an exam');
    const text = this.#takeHint(step);
    this.#setup.post('hint', text, step);
    return wrapped(`Hint: ${text}`);
  }

  /** The coach's answer where there is no model. */
  coachHint(): string {
    const text = this.#takeHint(null);
    this.#setup.post('hint', text, null);
    return text;
  }

  askedModel(question: string): void {
    const text = `Asked the coach: ${question}`;
    this.#conduct.hints.push({ text, step: null });
    this.#setup.post('hint', text, null);
  }

  note(step: number, text: string): string {
    this.#say('note', text, step);
    return 'Noted.\n';
  }

  update(step: number, status: UpdateStatus, text: string): string {
    const { scenario, world } = this.#setup;
    const { clues, diagnosis, updates, questions } = this.#conduct;
    const causeKnown = scenario.faults.some((fault) => {
      const hasSeenEnough = fault.clues.slice(-2).some((clue) => clues.has(clue));
      const isRepaired = needsRepair(scenario.drill) && fault.repair?.isDone(world, scenario.world.now);
      return hasSeenEnough || namesFault(diagnosis, fault).cause || isRepaired;
    });
    updates.push({ step, time: world.now, status, causeKnown, customersServed: customersAreServed(world) });
    this.#say('update', text ? `${status}: ${text}` : status, step);
    const open = questions.filter(({ answeredInStep }) => answeredInStep === null);
    for (const question of open) question.answeredInStep = step;
    const askers = [...new Set(open.map(({ from }) => from))].join(', ');
    return `Posted as "${status}".${askers && ` It also goes to ${askers}.`}\n`;
  }

  escalate(step: number, text: string): string {
    if (this.#colleague) return 'Your colleague has been paged and is on the way.\n';
    this.#conduct.escalatedInStep ??= step;
    this.#colleague = { answersAt: this.#setup.world.now + COLLEAGUE_DELAY_MS, step };
    this.#say('escalation', text ? `Paged the second on call: ${text}` : 'Paged the second on call', step);
    return `The second on call has been paged, and will answer in about ${COLLEAGUE_DELAY_MS / SECOND} seconds.\nCarry on meanwhile.\n`;
  }

  /** What the colleague says, once they have had time to look. */
  takeReply(): string | undefined {
    if (!this.#colleague || this.#setup.world.now < this.#colleague.answersAt) return undefined;
    const advice =
      this.briefing.mode === 'exam'
        ? 'I am here if it gets worse. You have the lead.'
        : this.#takeHint(this.#colleague.step);
    const text = `Second on call: ${advice}`;
    this.#colleague = undefined;
    this.#setup.post('escalation', text, null);
    return text;
  }

  /** The services that run a unit, such as app-1 and app-2 for `app`. A component's own name comes first. */
  copiesOf(unit: string): string[] {
    if (this.briefing.components.includes(unit)) return [];
    return [...this.#setup.world.fleet.services].flatMap(([name, spec]) => (spec.unit === unit ? name : []));
  }

  diagnose(step: number, component: string, cause: Cause): string {
    const copies = this.copiesOf(component);
    this.#conduct.diagnosis = { step, component, cause, ...(copies.length > 0 && { copies }) };
    this.#say('diagnosis', `${component}: ${CAUSES[cause]}`, step);
    const reach =
      copies.length > 1 ? wrapped(`That blames all of ${copies.join(', ')}. If you mean one, name it.`) : '';
    return `Diagnosis recorded. ${component}: ${CAUSES[cause]}.\n${reach}`;
  }

  answer(step: number, text: string): string {
    if (!this.briefing.question)
      throw new CommandError('no question was asked; to name the cause, use "incident diagnose"');
    const [objection] = this.#setup.scenario.faults.flatMap(({ answer }) => answer?.objection?.(text) ?? []);
    if (objection) throw new CommandError(`not recorded: ${objection}`);
    this.#conduct.answer = { step, text };
    this.#say('answer', text, step);
    return 'Answer recorded. It is checked when you run "incident resolve".\n';
  }

  resolve(step: number): string {
    const verdict = this.judge();
    const mayTryAgain =
      this.briefing.mode === 'practice' && !this.briefing.contest && this.#authors.get(step)?.isPerson;
    if (verdict.outcome === 'solved' || !mayTryAgain) return this.#finish(step, 'resolved', verdict);
    const missed = verdict.checks
      .filter((check) => !check.passed)
      .map(({ expected, saw }) => `  - ${expected}: ${saw}\n`);
    this.#say('resolve', 'Tried to resolve, but it is not over', step);
    throw new CommandError(
      `not resolved yet. These checks fail:\n${missed.join('')}Carry on, or end here with "incident giveup".`,
    );
  }

  giveUp(step: number): string {
    return this.#finish(step, 'gave-up', this.judge());
  }

  judge(): Verdict {
    return judge(this.#setup.scenario, this.#setup.world, this.#conduct);
  }

  #finish(step: number, reason: EndReason, verdict: Verdict): string {
    this.ending = { reason, verdict };
    this.#say('resolve', reason === 'resolved' ? 'Resolved the incident' : 'Ended the drill', step);
    return `The drill is over: ${verdict.outcome}.\n`;
  }

  #takeHint(step: number | null): string {
    const text = nextHint(this.#setup.scenario, this.#setup.world, this.#conduct);
    this.#conduct.hints.push({ text, step });
    return text;
  }

  #mark(step: number, paperwork: Paperwork): void {
    const record = this.#conduct.steps[step - 1];
    if (record) record.paperwork = paperwork;
  }

  #say(kind: keyof typeof PAPERWORK, text: string, step: number): void {
    this.#mark(step, PAPERWORK[kind]);
    this.#setup.post(kind, text, step);
  }
}
