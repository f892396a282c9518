import { captureProgram } from '../../../kernel/exec.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../../limits.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { refuseIfTooBig } from '../../../world/files/content.ts';
import { Addresses } from './addresses.ts';
import type { Input } from './input.ts';
import { type Output, unambiguous } from './output.ts';
import type { Action, SedCommand, Substitution } from './script.ts';
import type { SideFiles } from './side-files.ts';
import { substitute } from './substitution.ts';

const CYCLE_WORK = 3;
const COMMAND_WORK = 1;

export interface Setup {
  commands: readonly SedCommand[];
  quiet: boolean;
  terminator: Bytes;
  lineLength: number;
  sideFiles: SideFiles;
}

/** How a cycle ends: with or without printing the line, or by starting again on what is left of it. */
type Ending = 'print' | 'delete' | 'restart';

/** A command that may have to wait gives back the rest of its work to run. */
type Outcome = Ending | undefined | Run<Ending | undefined>;

/** The pattern space or the hold space. */
interface Space {
  text: Bytes;
  terminated: boolean;
}

/** The state of a script that lasts from one file to the next. */
export class Memory {
  hold: Space = { text: '', terminated: true };
  /** Set once `q` or `Q` has run. */
  exitStatus: number | undefined;
  readonly addresses = new Addresses();
}

/** Runs a script over one input. */
export class Editor {
  readonly #proc: Proc;
  readonly #setup: Setup;
  readonly #memory: Memory;
  readonly #input: Input;
  readonly #output: Output;
  #line: Space = { text: '', terminated: true };
  #appended: (Bytes | { path: Bytes })[] = [];
  #hasReplaced = false;
  #next = 0;

  constructor(proc: Proc, setup: Setup, memory: Memory, input: Input, output: Output) {
    this.#proc = proc;
    this.#setup = setup;
    this.#memory = memory;
    this.#input = input;
    this.#output = output;
  }

  *run(): Run<void> {
    let ending: Ending = 'print';
    this.#memory.addresses.reset();
    while (this.#memory.exitStatus === undefined) {
      if (ending !== 'restart') {
        if (!this.#input.isReady && !(yield* this.#hasMore())) break;
        this.#takeLine();
        this.#hasReplaced = false;
      }
      ending = yield* this.#cycle();
      if (ending === 'print' && !this.#setup.quiet) this.#print();
      if (this.#appended.length > 0) yield* this.#writeAppended();
    }
    // `q` ends an unterminated last line, and `Q` does not.
    if (this.#memory.exitStatus !== undefined && ending === 'print') this.#output.write('');
    this.#flush();
  }

  *#cycle(): Run<Ending> {
    const { commands } = this.#setup;
    const input = this.#input;
    this.#proc.spend(CYCLE_WORK);
    this.#next = 0;
    for (let command = commands[this.#next++]; command; command = commands[this.#next++]) {
      this.#proc.spend(COMMAND_WORK);
      if (this.#proc.shouldPause) yield* this.#proc.pause();
      const asksForLast = command.from?.kind === 'last' || command.to?.kind === 'last';
      const isLast = asksForLast && !input.isReady && !(yield* this.#hasMore());
      if (!this.#memory.addresses.selects(command, { text: this.#line.text, lineNumber: input.lineNumber, isLast })) {
        if (command.action.name === '{') this.#next = command.action.target;
        continue;
      }
      const outcome = this.#perform(command);
      const ending = typeof outcome === 'object' ? yield* outcome : outcome;
      if (ending) return ending;
    }
    return 'print';
  }

  #perform(command: SedCommand): Outcome {
    const { action } = command;
    switch (action.name) {
      case 's':
        return this.#substitute(action.substitution);
      case 'd':
        return 'delete';
      case 'D':
        return this.#deleteFirstLine();
      case 'c':
        if (!this.#memory.addresses.isOpen(command)) this.#output.write(action.text);
        return 'delete';
      case 'n':
      case 'N':
        return this.#readNext(action.name === 'N');
      case 'q':
      case 'Q':
        this.#memory.exitStatus = (action.number ?? 0) % 256;
        if (action.name === 'Q') this.#appended = [];
        return action.name === 'q' ? 'print' : 'delete';
      case 'R':
        return this.#appendLineOf(action.text);
      case 'e':
        return this.#execute(action.text);
      default:
        if ('target' in action) this.#jump(action.name, action.target);
        else if ('gGhHxyz'.includes(action.name)) this.#edit(action);
        else this.#write(action);
        return undefined;
    }
  }

  #jump(name: 'b' | 't' | 'T' | '{', target: number): void {
    if (name === 'b' || name === (this.#hasReplaced ? 't' : 'T')) this.#next = target;
    if (name === 't' || name === 'T') this.#hasReplaced = false;
  }

  #edit(action: Action): void {
    const memory = this.#memory;
    const line = this.#line;
    if (action.name === 'g') this.#line = { ...memory.hold };
    else if (action.name === 'h') memory.hold = { ...line };
    else if (action.name === 'G') this.#extend(line, memory.hold);
    else if (action.name === 'H') this.#extend(memory.hold, line);
    else if (action.name === 'x') [this.#line, memory.hold] = [memory.hold, line];
    else if (action.name === 'z') line.text = '';
    else if (action.name === 'y') {
      this.#proc.spend(line.text.length / 2);
      line.text = Array.from(line.text, (char) => action.mapping.get(char) ?? char).join('');
    }
  }

  #write(action: Action): void {
    const { terminator, lineLength, sideFiles } = this.#setup;
    const output = this.#output;
    if (action.name === 'p' || action.name === 'P') this.#print(output, action.name === 'P');
    else if (action.name === 'w' || action.name === 'W')
      this.#print(sideFiles.output(action.text), action.name === 'W');
    else if (action.name === 'i') output.write(action.text);
    else if (action.name === 'a') this.#appended.push(action.text);
    else if (action.name === 'r') this.#appended.push({ path: action.text });
    else if (action.name === '=') output.write(`${this.#input.lineNumber}${terminator}`);
    else if (action.name === 'F') output.write(this.#input.path + terminator);
    else if (action.name === 'l') {
      this.#proc.spend(this.#line.text.length);
      output.write(unambiguous(this.#line.text, action.number ?? lineLength));
    }
  }

  #print(output = this.#output, onlyFirstLine = false): void {
    const { text, terminated } = this.#line;
    const { terminator } = this.#setup;
    const end = onlyFirstLine ? text.indexOf(terminator) : -1;
    output.writeLine(end < 0 ? text : text.slice(0, end), terminator, terminated || end >= 0);
  }

  #extend(space: Space, { text, terminated }: Space): void {
    refuseIfTooBig(space.text.length + text.length);
    this.#proc.spend(text.length / BYTES_PER_WORK);
    space.text += this.#setup.terminator + text;
    space.terminated = terminated;
  }

  #deleteFirstLine(): Ending {
    this.#proc.spend(this.#line.text.length / BYTES_PER_WORK);
    const end = this.#line.text.indexOf(this.#setup.terminator);
    this.#line.text = this.#line.text.slice(end + 1);
    return end < 0 ? 'delete' : 'restart';
  }

  #substitute(substitution: Substitution): Outcome {
    const regex = this.#memory.addresses.use(substitution.regex);
    const text = substitute(substitution, regex, this.#line.text, (work) => this.#proc.spend(work));
    if (text === undefined) return undefined;
    refuseIfTooBig(text.length);
    this.#proc.spend(text.length / BYTES_PER_WORK);
    this.#line.text = text;
    this.#hasReplaced = true;
    if (substitution.evaluates) return this.#execute('', substitution);
    this.#showReplaced(substitution);
    return undefined;
  }

  #showReplaced({ prints, writesTo }: Substitution): void {
    if (prints) this.#print();
    if (writesTo) this.#print(this.#setup.sideFiles.output(writesTo));
  }

  /** With no command, the pattern space is the command, and its output takes its place. */
  *#execute(command: Bytes, substitution?: Substitution): Run<undefined> {
    this.#flush();
    const { output } = yield* captureProgram(this.#proc, ['/bin/bash', '-c', command || this.#line.text]);
    if (command) this.#output.write(output);
    else this.#line.text = output.endsWith('\n') ? output.slice(0, -1) : output;
    if (substitution) this.#showReplaced(substitution);
  }

  *#readNext(joins: boolean): Run<Ending | undefined> {
    if (!this.#input.isReady && !(yield* this.#hasMore())) return 'print';
    if (!joins && !this.#setup.quiet) this.#print();
    if (this.#appended.length > 0) yield* this.#writeAppended();
    if (joins) this.#extend(this.#line, { text: this.#input.take(), terminated: this.#input.terminated });
    else this.#takeLine();
    return undefined;
  }

  #takeLine(): void {
    this.#line = { text: this.#input.take(), terminated: this.#input.terminated };
  }

  /** Everything so far goes out before a read that may wait. */
  *#hasMore(): Run<boolean> {
    this.#flush();
    return yield* this.#input.fill();
  }

  #flush(): void {
    this.#output.flush();
    this.#setup.sideFiles.flush();
  }

  *#appendLineOf(path: Bytes): Run<undefined> {
    const line = yield* this.#setup.sideFiles.nextLine(path, this.#setup.terminator);
    if (line !== undefined) this.#appended.push(line);
  }

  *#writeAppended(): Run<void> {
    for (const item of this.#appended.splice(0)) {
      if (typeof item === 'string') this.#output.write(item);
      else yield* this.#setup.sideFiles.copy(item.path, this.#output);
    }
  }
}
