import { type Briefing, hasCoach, type Mode } from '#shared/drill.ts';
import type { EventOf, LiveEvent, TimelineKind } from '#shared/events.ts';
import { COMMAND_LINE_BYTES, OPEN_TERMINALS } from '#shared/limits.ts';
import type { Alert, Frame } from '#shared/panels.ts';
import { firstTerminalOf, type Seat, seatsOf } from '#shared/team.ts';
import { type CoachInput, type Input, isForCoach, isFromGameMaster, type TerminalInput } from '#shared/terminal.ts';
import { COMMANDS } from '../commands/index.ts';
import type { Scenario } from '../drills/scenario.ts';
import { UserError } from '../errors.ts';
import { describeChanges } from '../grading/changes.ts';
import { Observer } from '../grading/observer.ts';
import { BEFORE_THE_HOLD, progressOf } from '../grading/progress.ts';
import { Job } from '../kernel/job.ts';
import { login } from '../kernel/login.ts';
import { Machine } from '../kernel/machine.ts';
import { frameOf } from '../services/monitoring/health.ts';
import { encodeUtf8 } from '../text/bytes.ts';
import { MINUTE, SECOND } from '../text/time.ts';
import { sendSignal } from '../world/processes.ts';
import { copyWorld, firstHost, type World } from '../world/world.ts';
import { guideStep } from './coach.ts';
import { delegateCommand } from './delegate-command.ts';
import { Desk } from './desk.ts';
import { incidentCommand } from './incident-command.ts';
import { wrapped } from './messages.ts';
import { Room } from './room.ts';
import { Session, type SessionHost } from './session.ts';
import { addTeamAccounts } from './team-accounts.ts';

/** On the turn clock, what typing and reading a command costs beyond its own duration. */
const STEP_COST_MS = 4 * SECOND;
const STEPS_FOR_PEOPLE = 2000;
const STEPS_FOR_AGENTS = 500;
const SHORTEST_TIME_LIMIT_MS = 90 * MINUTE;
const TIME_LIMIT_TIMES_PAR = 6;
const QUEUED_INPUTS = 1000;

/** The terms on which a drill is played. */
export interface Terms {
  mode: Mode;
  /** A person plays or watches. An agent's own lines still run as if nobody did. */
  attended: boolean;
  /** In a fork, so many steps came before anyone did. */
  unattendedSteps?: number;
  root: boolean;
  actor: string;
  team?: boolean;
  contest?: boolean;
  /** Finding the clues counts as answering. */
  cluesSuffice?: boolean;
  /** Emits `progress` events, which training and checks have no use for. */
  reportsProgress?: boolean;
  /** In place of the usual limit. */
  maxSteps?: number;
  /** In place of the usual limit on simulated time. */
  maxMs?: number;
}

function briefingFor(
  { drill, world }: Scenario,
  { mode, attended, team = false, contest, maxSteps, maxMs }: Terms,
): Briefing {
  return {
    title: drill.title,
    story: drill.story,
    question: drill.question ?? null,
    components: [...world.fleet.services.keys(), ...world.hosts.keys()],
    seats: [...seatsOf(team)],
    mode,
    clock: mode === 'on-call' && attended ? 'live' : 'turn',
    ...(contest ? { contest } : {}),
    pagedAt: world.now,
    maxSteps: maxSteps ?? (attended ? STEPS_FOR_PEOPLE : (drill.steps ?? STEPS_FOR_AGENTS) * (team ? 2 : 1)),
    maxMs: maxMs ?? Math.max(SHORTEST_TIME_LIMIT_MS, TIME_LIMIT_TIMES_PAR * drill.minutes * MINUTE),
  };
}

/** A scenario with a player in it: terminals, the incident desk, and the events that come of them. */
export class Play implements SessionHost {
  /** As it was built. `scenario` also has the faults that were injected since. */
  readonly original: Scenario;
  readonly scenario: Scenario;
  readonly room: Room;
  readonly terms: Terms;
  readonly briefing: Briefing;
  readonly world: World;
  readonly machine: Machine;
  readonly observer: Observer;
  readonly desk: Desk;
  readonly stepCostMs: number;
  readonly sessions = new Map<number, Session>();
  events: LiveEvent[] = [];
  #alerts: readonly Alert[] = [];
  #guideNumber = 0;
  #progress = 0;

  constructor(original: Scenario, terms: Terms) {
    // The past is shown once, below. Keeping it would make an episode five times as large.
    this.original = { ...original, past: [] };
    const scenario = { ...this.original, faults: [...original.faults] };
    this.scenario = scenario;
    this.terms = terms;
    this.briefing = briefingFor(scenario, terms);
    this.stepCostMs = this.briefing.clock === 'turn' ? STEP_COST_MS : 0;
    this.world = copyWorld(scenario.world);
    if (terms.team) addTeamAccounts(this.world);
    this.observer = new Observer(scenario, this.world);
    const { world, observer, briefing } = this;
    observer.conduct.cluesSuffice = terms.cluesSuffice ?? false;
    this.desk = new Desk({
      scenario,
      world,
      observer,
      briefing,
      post: (...entry) => this.#post(...entry),
      handOver: (delegation) => this.#handOver(delegation),
    });
    this.room = new Room({
      scenario,
      world,
      conduct: observer.conduct,
      post: (kind, text, at) => this.#post(kind, text, null, at),
      announce: (text) => this.#announce(wrapped(text)),
    });
    const commands = new Map(COMMANDS)
      .set('incident', incidentCommand(this.desk))
      .set('delegate', delegateCommand(this.desk));
    this.machine = new Machine(world, commands);
    this.machine.onTick = () => this.#ticked();
    for (const { at, frame } of original.past) this.#showFrame(at, frame);
    for (const seat of briefing.seats)
      this.#open(firstTerminalOf(seat), seat).output(encodeUtf8(`${this.desk.briefFor(seat)}\n`));
    this.machine.runUntil(world.now);
    this.#updateGuide();
  }

  at(): number {
    return this.world.now - this.briefing.pagedAt;
  }

  emit(event: LiveEvent): void {
    const last = this.events.at(-1);
    const continues =
      event.type === 'output' &&
      last?.type === 'output' &&
      last.terminal === event.terminal &&
      last.step === event.step &&
      last.at === event.at;
    if (continues) last.text += event.text;
    else this.events.push(event);
  }

  holderFor(actor: string): string {
    return this.desk.holderFor(actor);
  }

  stepBegan: SessionHost['stepBegan'] = (job, author) => {
    const record = this.observer.stepBegan(job);
    this.desk.admit(job, record.number, author);
    return record;
  };

  printed: SessionHost['printed'] = ({ record, job }, text) => this.observer.printed(record, job, text);

  stepEnded: SessionHost['stepEnded'] = ({ record, job }) => {
    this.observer.stepEnded(record, job);
    if (record.changeCount > 0)
      this.#post('change', describeChanges(record), record.number, record.startedAt - this.briefing.pagedAt);
    this.#updateGuide();
    this.#reportProgress();
  };

  session(id: number): Session {
    const session = this.sessions.get(id);
    if (!session) throw new UserError(`There is no terminal ${id}.`);
    return session;
  }

  /** Throws `UserError` for an input that must not be recorded. */
  refuseIfBad(input: Input): void {
    if (input.kind === 'wait' || isFromGameMaster(input)) return;
    if (isForCoach(input)) {
      if (!hasCoach(this.briefing)) throw new UserError('There is no coach in an exam or a match.');
      return;
    }
    if (input.kind === 'open') {
      if (this.sessions.has(input.terminal)) throw new UserError(`Terminal ${input.terminal} has been used already.`);
      if (input.seat && !this.briefing.seats.includes(input.seat))
        throw new UserError(`There is no seat ${input.seat}.`);
      const open = [...this.sessions.values()].filter((session) => session.isOpen);
      if (open.length >= OPEN_TERMINALS)
        throw new UserError(`At most ${OPEN_TERMINALS} terminals can be open. Close one first.`);
      return;
    }
    const { terminal, isOpen } = this.session(input.terminal);
    if (input.kind !== 'line') return;
    if (!isOpen) throw new UserError(`Terminal ${input.terminal} is closed.`);
    if (terminal.typed.length >= QUEUED_INPUTS)
      throw new UserError(`At most ${QUEUED_INPUTS} lines can wait for a busy terminal.`);
    if (encodeUtf8(input.text).length > COMMAND_LINE_BYTES)
      throw new UserError(`A command line holds at most ${COMMAND_LINE_BYTES / 1024} KiB.`);
  }

  /** It takes no time and no step, and changes nothing in the world. */
  coach(input: CoachInput): void {
    const say = (from: EventOf<'chat'>['from'], text: string): void =>
      this.emit({ type: 'chat', at: this.at(), from, text });
    say(input.kind === 'advice' ? 'model' : 'player', input.text);
    if (input.kind === 'advice') return;
    if (input.toModel) this.desk.askedModel(input.text);
    else say('hint', this.desk.coachHint());
  }

  deliver(input: TerminalInput, actor: string): void {
    const session = input.kind === 'open' ? this.#open(input.terminal, input.seat) : this.session(input.terminal);
    const { terminal } = session;
    session.actor = actor;
    if (input.kind === 'line') {
      session.reasoning = input.reasoning ?? null;
      terminal.attended = this.#isAttended() && input.reasoning === undefined;
    }
    if (input.kind === 'open' || input.kind === 'resize')
      Object.assign(terminal, { columns: input.columns, rows: input.rows });
    else if (input.kind === 'line') terminal.typed.push({ kind: 'line', text: encodeUtf8(input.text) });
    else if (input.kind === 'key') terminal.typed.push({ kind: 'key', key: encodeUtf8(input.key) });
    else if (input.kind === 'edit')
      terminal.typed.push({ kind: 'edit', text: input.text && encodeUtf8(input.text), quit: input.quit });
    else if (input.kind === 'close') this.#hangUp(session);
    else if (input.signal === 'EOF') terminal.typed.push({ kind: 'end-of-file' });
    else this.#interrupt(session, input.signal);
  }

  closeEndedSessions(): void {
    for (const session of this.sessions.values())
      if (session.isOpen && session.shell?.exit) session.close(session.shell.status);
  }

  #isAttended(): boolean {
    return this.terms.attended && this.observer.conduct.steps.length >= (this.terms.unattendedSteps ?? 0);
  }

  #interrupt({ terminal }: Session, signal: 'INT' | 'TSTP'): void {
    if (!terminal.attended) terminal.notify('brownout: interrupted, since the command did not end by itself\n');
    terminal.signal(signal);
  }

  #handOver(delegation: Omit<EventOf<'delegation'>, 'type' | 'at'>): void {
    const { from, to, message } = delegation;
    this.emit({ type: 'delegation', at: this.at(), ...delegation });
    const listener = [...this.sessions.values()].find((session) => session.seat === to && session.isOpen);
    listener?.output(encodeUtf8(wrapped(`[from ${from}: ${message}]`)));
  }

  #open(id: number, seat: Seat = this.briefing.seats[0] ?? 'solo'): Session {
    const { world, terms } = this;
    const session = new Session(id, seat, this.#isAttended(), this);
    const soloUser = terms.root ? 'root' : world.fleet.player;
    const user = seat === 'solo' ? soloUser : seat;
    session.shell = login(this.machine, {
      host: firstHost(world),
      user,
      homeOf: seat === 'solo' ? world.fleet.player : seat,
      terminal: session.terminal,
      job: new Job(world.now),
      argv: ['-bash'],
    });
    this.sessions.set(id, session);
    return session;
  }

  #hangUp({ terminal, shell }: Session): void {
    for (const proc of this.machine.procs) {
      if (proc.terminal === terminal)
        sendSignal(proc.host, proc.process.pid, proc === shell || !proc.background ? 'KILL' : 'HUP');
    }
  }

  #announce(text: string): void {
    [...this.sessions.values()].find((session) => session.isOpen)?.output(encodeUtf8(text));
  }

  #post(kind: TimelineKind, text: string, step: number | null, at = this.at()): void {
    this.emit({ type: 'timeline', at, kind, text, step });
  }

  #showFrame(at: number, frame: Frame): void {
    const lacks = (alerts: readonly Alert[], { summary }: Alert): boolean =>
      !alerts.some((alert) => alert.summary === summary);
    this.emit({ type: 'frame', at, frame });
    for (const alert of frame.alerts)
      if (lacks(this.#alerts, alert)) this.#post('alert', alert.summary, null, alert.since);
    for (const alert of this.#alerts)
      if (lacks(frame.alerts, alert)) this.#post('recovery', `Cleared: ${alert.summary}`, null, at);
    this.#alerts = frame.alerts;
  }

  #ticked(): void {
    this.observer.ticked();
    this.#showFrame(this.at(), frameOf(this.world, this.briefing.pagedAt));
    const reply = this.desk.takeReply();
    if (reply) this.#announce(`[${reply}]\n`);
    this.room.askIfDue();
    this.#updateGuide();
  }

  #reportProgress(): void {
    if (!this.terms.reportsProgress) return;
    const share = Math.max(0, progressOf(this.scenario, this.world, this.observer.conduct) / BEFORE_THE_HOLD);
    if (share !== this.#progress) this.emit({ type: 'progress', at: this.at(), share });
    this.#progress = share;
  }

  #updateGuide(): void {
    if (!this.scenario.drill.guided || this.terms.mode === 'exam' || this.terms.contest) return;
    const guide = guideStep(this.scenario, this.world, this.observer.conduct);
    if (!guide || guide.number === this.#guideNumber) return;
    this.#guideNumber = guide.number;
    this.emit({ type: 'guide', at: this.at(), guide });
  }
}
