import { applyPatch, structuredPatch } from 'diff';
import { quoteWord } from '#shared/shell-words.ts';
import type { TerminalInput } from '#shared/terminal.ts';
import type { Scenario } from '../drills/scenario.ts';
import { UserError } from '../errors.ts';
import type { StepRecord } from '../grading/conduct.ts';
import type { Terminal } from '../kernel/terminal.ts';
import { Play, type Terms } from '../play/play.ts';
import { decodeUtf8 } from '../text/bytes.ts';
import { MINUTE } from '../text/time.ts';
import { askingOf, type Cue } from './cues.ts';
import { Traffic } from './traffic.ts';

/** A command that runs this much longer than it really did is interrupted. */
const PATIENCE_MS = MINUTE;
/** Editors, prompts and sessions that are left, one after the other, to get back to where the player was. */
const MOST_WAYS_OUT = 8;

/** How things stood at a cue in the run that leaves nothing out. */
export interface Mark {
  /** The shells and clients that were open on its terminal, outermost first. */
  sessions: string;
  directory: string;
  attended: boolean;
  editorText: string;
  pidsBefore: number[];
  pidsAfter: number[];
}

export interface Omission {
  steps: ReadonlySet<number>;
  marks: ReadonlyMap<Cue, Mark>;
}

export interface RetakenStep {
  record: StepRecord;
  status: number;
}

const sessionsOn = ({ leaders }: Terminal): string =>
  leaders.map(({ host, process }) => `${process.name} ${process.uid} ${host.name};`).join('');

/** Carries a saved edit over to a file that now reads differently. Where it does not fit, the saved text stands. */
function rebased(saved: string, opened: string, now: string): string {
  if (opened === now) return saved;
  return applyPatch(now, structuredPatch('', '', opened, saved, '', '', { context: 0 })) || saved;
}

/** An episode played again from its cues, each at its own time. It shows nothing, and is not scored. */
export class Retake {
  readonly play: Play;
  readonly traffic: Traffic;
  readonly marks = new Map<Cue, Mark>();
  /** By the numbers that they had in the real episode. */
  readonly steps = new Map<number, RetakenStep>();
  readonly #byOwnNumber = new Map<number, RetakenStep>();
  readonly #cues: readonly Cue[];
  readonly #omission: Omission | undefined;

  /** Throws `UserError` where what is to be left out cannot be. */
  constructor(scenario: Scenario, terms: Terms, cues: readonly Cue[], endedAt: number, omission?: Omission) {
    this.play = new Play({ ...scenario, past: [] }, { ...terms, reportsProgress: false });
    this.traffic = new Traffic(this.play.world);
    this.play.machine.onTick = () => this.traffic.note(this.play.world);
    this.#cues = cues;
    this.#omission = omission;
    for (const cue of cues) {
      this.#runUntil(scenario.world.now + cue.at);
      if (this.play.desk.ending) break;
      this.#follow(cue);
    }
    this.#runUntil(scenario.world.now + endedAt);
  }

  #runUntil(time: number): void {
    const { play } = this;
    play.machine.runUntil(time);
    play.closeEndedSessions();
    for (const event of play.events.splice(0)) {
      const step = event.type === 'step' && this.#byOwnNumber.get(event.step);
      if (step) step.status = event.status;
    }
  }

  #follow(cue: Cue): void {
    const { input, actor, step } = cue;
    if (input.kind === 'inject') this.play.room.plan(input)();
    else if (input.kind === 'open') this.#send(input, actor);
    else if (step !== null && this.#omission?.steps.has(step)) this.#leaveOut(cue, input.terminal, step);
    else if (this.#reach(cue, input.terminal)) this.#deliver(cue, input);
  }

  #send(input: TerminalInput, actor = ''): void {
    const { play } = this;
    play.deliver(input, actor);
    this.#runUntil(play.world.now);
  }

  #deliver(cue: Cue, input: TerminalInput): void {
    const { terminal } = this.play.session(input.terminal);
    const { steps } = this.play.observer.conduct;
    const real = this.#omission?.marks.get(cue);
    const editorText = terminal.prompt.kind === 'editor' ? terminal.prompt.text : '';
    const place = { sessions: sessionsOn(terminal), directory: terminal.leader?.process.cwd ?? '/', editorText };
    const pidsBefore = this.#alignPids(real?.pidsBefore);
    const isEdit = real && input.kind === 'edit' && input.text !== undefined;
    const sent = isEdit ? { ...input, text: rebased(input.text ?? '', real.editorText, editorText) } : input;
    const known = steps.length;
    this.play.deliver(sent, cue.actor);
    terminal.attended = real?.attended ?? terminal.attended;
    this.play.machine.runUntil(this.play.world.now);
    const record = steps[known];
    if (record && cue.step !== null) {
      const retaken = { record, status: 0 };
      this.steps.set(cue.step, retaken);
      this.#byOwnNumber.set(record.number, retaken);
    }
    const pidsAfter = this.#alignPids(real?.pidsAfter);
    this.marks.set(cue, { ...place, attended: terminal.attended, pidsBefore, pidsAfter });
  }

  /** Processes get the numbers that they really had, so that a later `kill` still finds them. */
  #alignPids(real: readonly number[] | undefined): number[] {
    return [...this.play.world.hosts.values()].map((host, index) => {
      host.nextPid = real?.[index] ?? host.nextPid;
      return host.nextPid;
    });
  }

  /** Of all that the step did, only its change of directory is kept. */
  #leaveOut(cue: Cue, terminal: number, step: number): void {
    const real = this.#omission?.marks.get(cue);
    if (!real || cue.answers !== 'command') return;
    const isNext = ({ input, answers, step: other }: Cue): boolean =>
      answers === 'command' && other !== null && other > step && 'terminal' in input && input.terminal === terminal;
    const next = this.#cues.find(isNext);
    const after = (next && this.#omission?.marks.get(next)) ?? real;
    if (!real.sessions.startsWith(after.sessions))
      throw new UserError('it also opened the session in which the next command was typed');
    if (after.sessions === real.sessions && after.directory !== real.directory && this.#reach(cue, terminal))
      this.#send({ kind: 'line', terminal, text: `cd ${quoteWord(decodeUtf8(after.directory))}` });
    this.#alignPids(real.pidsAfter);
  }

  /** Brings the terminal to the prompt at which the cue was typed. False if that never opened, as after a failed `ssh`. */
  #reach(cue: Cue, id: number): boolean {
    const session = this.play.sessions.get(id);
    if (!session?.isOpen) return false;
    if (cue.answers === null) return true;
    const { terminal } = session;
    const wanted = this.#omission?.marks.get(cue)?.sessions;
    for (let tries = 0; tries < MOST_WAYS_OUT && session.isOpen; tries++) {
      this.#waitFor(terminal);
      const asking = askingOf(terminal.prompt);
      const sessions = sessionsOn(terminal);
      const isInPlace = sessions === (wanted ?? sessions);
      if (isInPlace && asking === cue.answers) return true;
      if (cue.answers !== 'command' || !sessions.startsWith(wanted ?? '')) return false;
      if (asking === 'editor') this.#send({ kind: 'edit', terminal: id, quit: true });
      else this.#send({ kind: 'signal', terminal: id, signal: asking === 'command' ? 'EOF' : 'INT' });
    }
    return false;
  }

  #waitFor(terminal: Terminal): void {
    const { world, machine } = this.play;
    const deadline = world.now + PATIENCE_MS;
    while (terminal.prompt.kind === 'busy' && world.now < deadline) this.#runUntil(machine.nextMoment(deadline));
  }
}
