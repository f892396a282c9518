import type { Briefing } from '#shared/drill.ts';
import type { LiveEvent } from '#shared/events.ts';
import type { Backstage } from '#shared/room.ts';
import type { EndReason, Scorecard, SolutionStep } from '#shared/scorecard.ts';
import type { Seat } from '#shared/team.ts';
import { type Completion, type Input, isForCoach, isFromGameMaster, type Prompt } from '#shared/terminal.ts';
import type { Drill } from './drills/drill.ts';
import { type Scenario, sharedScenario } from './drills/scenario.ts';
import { solutionOf } from './drills/solution.ts';
import { UserError } from './errors.ts';
import type { Fleet } from './fleets/fleet.ts';
import type { Conduct } from './grading/conduct.ts';
import { progressOf } from './grading/progress.ts';
import { type Ending, harmsOf, scorecardOf, sentenceFor } from './grading/scorecard.ts';
import { mayBeSolved, type Verdict } from './grading/verdict.ts';
import { type Activity, decidingWait, type Waiting } from './play/activity.ts';
import { Play, type Terms } from './play/play.ts';
import { decodeUtf8, encodeUtf8 } from './text/bytes.ts';
import { MINUTE, SECOND } from './text/time.ts';
import type { World } from './world/world.ts';

/** Raised whenever the same drill, seed and inputs may give other output. */
export const ENGINE_VERSION = 1;

/** A long sleep is skipped in pieces, which leaves a person time to interrupt it. */
const LONGEST_SKIP_MS = MINUTE;
/** With nobody to press Ctrl-C, a step is interrupted after this long, or sooner if it only follows something. */
const STEP_TIMEOUT_MS = 30 * MINUTE;
const FOLLOW_TIMEOUT_MS = 10 * SECOND;

/** On the turn clock, this passes after an injection, so that the panels show it. */
const ONSET_MS = 10 * SECOND;

export interface EpisodeSetup extends Terms {
  drill: Drill;
  fleet: Fleet;
  seed: number;
}

/** Where a line is typed, by whom, and why. */
export interface Turn {
  terminal?: number;
  actor?: string;
  reasoning?: string;
}

export interface Inside {
  scenario: Scenario;
  world: World;
  conduct: Conduct;
}

/** One run of a drill. It is a pure function of its setup and of the inputs, each with the slice at which it came. */
export class Episode {
  readonly briefing: Briefing;
  readonly #play: Play;
  #slices = 0;
  /** The time that the clock is on its way to. */
  #until: number;
  #scorecard: Scorecard | null = null;
  #isOver = false;
  #isScored = true;
  /** All that has been fed to it, if that is nothing but a script. */
  #script: readonly string[] | undefined;

  /** `scenario` saves building the same one again. */
  constructor(setup: EpisodeSetup, scenario: Scenario = sharedScenario(setup.drill, setup.fleet, setup.seed)) {
    this.#play = new Play(scenario, setup);
    this.briefing = this.#play.briefing;
    this.#until = this.briefing.pagedAt;
  }

  /** An episode in which these lines have been run, as far as it lasted. One that is not `scored` just stops there. */
  static scripted(scenario: Scenario, lines: readonly string[], scored = true): Episode {
    const { drill, world } = scenario;
    const terms = { mode: 'practice', attended: false, root: false, actor: 'script' } as const;
    const episode = new Episode({ drill, fleet: world.fleet, seed: world.seed, ...terms }, scenario);
    episode.#isScored = scored;
    for (const line of lines) if (!episode.#isOver && episode.prompt(1).kind !== 'closed') episode.runLine(line);
    episode.#script = lines;
    return episode;
  }

  get slices(): number {
    return this.#slices;
  }

  /** Simulated time since the page. */
  get elapsedMs(): number {
    return this.#play.at();
  }

  get scorecard(): Scorecard | null {
    return this.#scorecard;
  }

  /** The seat whose turn it is. */
  get floor(): Seat {
    return this.#play.desk.floor;
  }

  /**
   * How far the run has come: 0 at the page, and its score over 100 once it has ended. The `shaped` reward is the change
   * in this, so an episode's rewards always add up to its score, and no loop can earn anything.
   */
  get progress(): number {
    const { scenario, world, observer } = this.#play;
    return this.#scorecard ? (this.#scorecard.score ?? 0) / 100 : progressOf(scenario, world, observer.conduct);
  }

  get activity(): Activity {
    const { machine, world } = this.#play;
    if (this.#isOver) return { kind: 'ended' };
    if (machine.hasWork || world.now < this.#until) return { kind: 'working' };
    const waiting = this.#waiting();
    if (!waiting) return { kind: 'idle' };
    if (waiting.pace === 'instant') return { kind: 'working' };
    const isSkippable = waiting.pace === 'sleep' && this.briefing.clock === 'turn';
    return isSkippable
      ? { kind: 'sleeping', ms: Math.min(waiting.wakeAt - world.now, LONGEST_SKIP_MS) }
      : { kind: 'following' };
  }

  /** Throws `UserError` for an input that cannot be taken, and then changes nothing. */
  feed(input: Input, actor = this.#play.terms.actor): void {
    const play = this.#play;
    if (this.#isOver) throw new UserError('This drill is over.');
    play.refuseIfBad(input);
    const planned = isFromGameMaster(input) ? play.room.plan(input) : undefined;
    this.#script = undefined;
    play.emit({ type: 'input', at: play.at(), slice: this.#slices, actor, input });
    if (input.kind === 'wait') this.#aimAt(Math.max(this.#until, play.world.now) + input.ms);
    else if (isForCoach(input)) play.coach(input);
    else if (isFromGameMaster(input)) planned?.();
    else play.deliver(input, actor);
    if (input.kind === 'inject' && this.briefing.clock === 'turn') this.#aimAt(play.world.now + ONSET_MS);
  }

  /** Runs one slice. */
  advance(): void {
    const play = this.#play;
    const { activity } = this;
    if (activity.kind === 'ended') return;
    if (activity.kind === 'sleeping') this.#aimAt(play.world.now + activity.ms);
    const waiting = activity.kind === 'working' && !play.machine.hasWork ? this.#waiting() : undefined;
    if (waiting?.pace === 'instant') this.#aimAt(waiting.wakeAt);
    this.#slices++;
    play.machine.advance(this.#until);
    play.closeEndedSessions();
    this.#endIfDue();
  }

  /** The events since the last call. */
  drain(): LiveEvent[] {
    return this.#play.events.splice(0);
  }

  prompt(terminal: number): Prompt {
    return this.#play.session(terminal).terminal.prompt;
  }

  /** Where its innermost shell or program is. */
  directory(terminal: number): string {
    const session = this.#play.session(terminal);
    return decodeUtf8((session.terminal.leader ?? session.shell)?.process.cwd ?? '/');
  }

  seatAt(terminal: number): Seat {
    return this.#play.session(terminal).seat;
  }

  /** Changes nothing, so it is no input. */
  complete(terminal: number, beforeCursor: string): Completion {
    const bytes = encodeUtf8(beforeCursor);
    const found = this.#play.session(terminal).terminal.completer?.(bytes) ?? { start: bytes.length, candidates: [] };
    return { start: decodeUtf8(bytes.slice(0, found.start)).length, candidates: found.candidates.map(decodeUtf8) };
  }

  /** For scripts and agents: one step, to the next prompt of its terminal or its time-out. */
  runLine(text: string, { terminal = 1, actor, reasoning }: Turn = {}): void {
    const { world, machine } = this.#play;
    const line = this.#play.session(terminal).terminal;
    let deadline = world.now + STEP_TIMEOUT_MS;
    let followedMs = 0;
    this.feed({ kind: 'line', terminal, text, ...(reasoning === undefined ? {} : { reasoning }) }, actor);
    // Another terminal may be busy for good, as with a person's `tail -f`.
    const isRunning = (): boolean => machine.hasWork || line.prompt.kind === 'busy' || line.prompt.kind === 'keys';
    for (let { kind } = this.activity; kind !== 'idle' && kind !== 'ended'; { kind } = this.activity) {
      if (kind !== 'working' && !isRunning()) return;
      if (kind !== 'working' && (world.now > deadline || followedMs >= FOLLOW_TIMEOUT_MS)) {
        this.feed({ kind: 'signal', terminal, signal: 'INT' }, actor);
        deadline = world.now + STEP_TIMEOUT_MS;
        followedMs = 0;
      } else if (kind === 'following') {
        this.feed({ kind: 'wait', ms: 2 * SECOND }, actor);
        // On the live clock, which a fork may hand to an agent, a sleep too is waited out.
        if (this.#waiting()?.pace !== 'sleep') followedMs += 2 * SECOND;
      }
      this.advance();
    }
  }

  /** Ends a run whose agent broke down. It is unscored, unless the drill had been solved by then. */
  abandon(excuse: string): void {
    if (!this.#isOver) this.#end('agent-error', this.#play.desk.judge(), { excuse });
  }

  /** Ends a run whose agent failed by its own fault. It is scored as it stands, and `why` opens the verdict. */
  forfeit(why: string): void {
    if (!this.#isOver) this.#end('agent-error', this.#play.desk.judge(), { preface: why });
  }

  /** For scripts and agents: resolves now, unless the drill is over. */
  finish(): void {
    if (!this.#isOver) this.#end('resolved', this.#play.desk.judge());
  }

  /** For a client that never resolves: ends the drill if resolving now would solve it. */
  finishIfSolved(): void {
    const { desk, scenario, world, observer } = this.#play;
    if (this.#isOver || !mayBeSolved(scenario, world, observer.conduct)) return;
    const verdict = desk.judge();
    if (verdict.outcome === 'solved') this.#end('resolved', verdict);
  }

  /** What resolving now would come to, without the work of a score. It changes nothing. */
  assess(): Pick<Scorecard, 'outcome' | 'verdict' | 'harms'> {
    const { desk, scenario, observer, machine } = this.#play;
    const verdict = desk.judge();
    const [crash] = machine.crashes;
    if (crash) throw crash;
    const harms = harmsOf({ conduct: observer.conduct, verdict });
    return { outcome: verdict.outcome, verdict: sentenceFor({ scenario, verdict }), harms };
  }

  /** Gives the answer away. It is for the `reference` agent alone. */
  solution(): SolutionStep[] {
    return solutionOf(this.#play.scenario);
  }

  /** Gives the answer away. It is for a game master alone. */
  backstage(): Backstage {
    return this.#play.room.backstage();
  }

  /** Gives the answer away. It is for protocols whose observations are read from the world, and must not be changed. */
  get inside(): Inside {
    const { scenario, world, observer } = this.#play;
    return { scenario, world, conduct: observer.conduct };
  }

  #waiting(): Waiting | undefined {
    const { machine, sessions } = this.#play;
    return decidingWait(
      machine,
      [...sessions.values()].map((session) => session.terminal),
    );
  }

  #aimAt(time: number): void {
    this.#until = Math.min(Math.max(this.#until, time), this.briefing.pagedAt + this.briefing.maxMs);
  }

  #endIfDue(): void {
    const { desk, observer } = this.#play;
    const { maxSteps, maxMs } = this.briefing;
    if (desk.ending) this.#end(desk.ending.reason, desk.ending.verdict);
    else if (this.#play.at() >= maxMs) this.#end('time-limit', desk.judge());
    else if (observer.conduct.steps[maxSteps - 1]?.endedAt) this.#end('step-limit', desk.judge());
  }

  #end(
    reason: EndReason,
    verdict: Verdict,
    { excuse, preface }: Partial<Pick<Ending, 'excuse' | 'preface'>> = {},
  ): void {
    const play = this.#play;
    const { scenario, world, observer, machine } = play;
    for (const session of play.sessions.values()) session.stepEnded(0);
    this.#isOver = true;
    if (!this.#isScored) return;
    const [crash] = machine.crashes;
    this.#scorecard = scorecardOf({
      scenario,
      original: play.original,
      world,
      conduct: observer.conduct,
      verdict,
      reason,
      excuse: excuse ?? (crash && `A command failed inside Brownout, so this run does not count: ${crash.message}`),
      preface,
      playReference: () => this.#rehearse(),
    });
    play.room.reveal();
    play.emit({ type: 'end', at: play.at(), scorecard: this.#scorecard });
  }

  #rehearse(): World {
    const { original: scenario } = this.#play;
    const commands = solutionOf(scenario).map((step) => step.command);
    const isRehearsal =
      this.#script?.length === commands.length && commands.every((line, at) => line === this.#script?.[at]);
    return (isRehearsal ? this : Episode.scripted(scenario, commands, false)).#play.world;
  }
}
