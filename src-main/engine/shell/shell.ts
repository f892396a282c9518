import type { Command, Function as FunctionNode } from 'unbash';
import { LimitError } from '../errors.ts';
import type { Proc } from '../kernel/proc.ts';
import { SHELL_NESTING } from '../limits.ts';
import type { Bytes } from '../text/bytes.ts';
import { Dice } from '../world/chance.ts';
import { Files } from '../world/files/files.ts';
import { JobTable } from './jobs.ts';
import { DEFAULT_OPTIONS, type ShellOption } from './options.ts';
import { Variables } from './variables.ts';

const VARIABLE_WORK = 2;
/** Most messages come from a thrown error, which takes far longer than a command that works. */
const FAILURE_WORK = 800;

/** The text that the running commands were read from. */
export interface Source {
  /** What error messages start with. */
  name: Bytes;
  /** The path of the script, if it is one. */
  file?: Bytes;
  lineAt(position: number): number;
  /** An alias counts only for the lines that are read after it is defined. */
  aliases: ReadonlyMap<string, Bytes>;
}

export interface ShellFunction {
  node: FunctionNode;
  source: Source;
}

/** The state of one shell or subshell. Tables that are typed as read-only are replaced whole, so a fork shares them. */
export class Shell {
  readonly proc: Proc;
  readonly variables: Variables;
  /** For looking things up without that counting as the player having read them. */
  readonly quietFiles: Files;
  /** `$$`, which a subshell keeps. */
  readonly pid: number;
  readonly jobs: JobTable;
  options: ReadonlySet<ShellOption>;
  functions: ReadonlyMap<string, ShellFunction>;
  aliases: ReadonlyMap<string, Bytes>;
  /** By signal name, or `EXIT`, `ERR`, `DEBUG` or `RETURN`. */
  traps: ReadonlyMap<string, Bytes> = new Map();
  readonly pendingTraps: string[] = [];
  /** `$0`, and `$1` onward. */
  scriptName: Bytes;
  positional: readonly Bytes[];
  source: Source;
  /** Where in the source the running command starts, and the latest simple command. */
  position: number;
  command: Command | undefined;
  status: number;
  pipeStatus: readonly number[];
  /** The status of the running command's last command substitution. */
  substitutionStatus = 0;
  /** Descriptors that process substitutions have opened for the running commands. */
  readonly substitutedDescriptors: number[] = [];
  lastArgument: Bytes;
  lastBackgroundPid: number | undefined;
  /** The working directory as the player reached it, with symbolic links unresolved. */
  directory: Bytes;
  directoryStack: readonly Bytes[];
  /** The functions and sourced files that are running, innermost first. */
  callers: readonly Bytes[];
  history: Bytes[];
  interactive = false;
  /** The letter for `$-` that says where commands come from. */
  inputFlag: string;
  subshellDepth: number;
  /** How many command substitutions this is inside, which `set -x` shows. */
  traceDepth: number;
  loopDepth = 0;
  /** Above zero inside a condition, where a failure does not count for `set -e`. */
  conditionDepth: number;
  inTrap = false;
  /** Where `getopts` stands inside a word such as `-abc`. */
  optionOffset = 1;
  startedAt: number;
  dice: Dice;

  constructor(proc: Proc, parent?: Shell) {
    this.proc = proc;
    this.variables = parent?.variables.fork() ?? new Variables(proc.env);
    this.quietFiles = new Files(proc.world, proc.host, proc.process, {
      walked: (path, isFound) => proc.walked(path, isFound),
    });
    this.pid = parent?.pid ?? proc.process.pid;
    this.jobs = new JobTable(parent?.jobs);
    this.options = parent?.options ?? DEFAULT_OPTIONS;
    this.functions = parent?.functions ?? new Map();
    this.aliases = parent?.aliases ?? new Map();
    this.scriptName = parent?.scriptName ?? 'bash';
    this.positional = parent?.positional ?? [];
    this.source = parent?.source ?? { name: 'bash', lineAt: () => 0, aliases: this.aliases };
    this.position = parent?.position ?? 0;
    this.status = parent?.status ?? 0;
    this.pipeStatus = parent?.pipeStatus ?? [];
    this.lastArgument = parent?.lastArgument ?? 'bash';
    this.lastBackgroundPid = parent?.lastBackgroundPid;
    this.directory = parent?.directory ?? proc.process.cwd;
    this.directoryStack = parent?.directoryStack ?? [];
    this.callers = parent?.callers ?? [];
    this.history = parent?.history ?? [];
    this.inputFlag = parent?.inputFlag ?? '';
    this.subshellDepth = parent ? parent.subshellDepth + 1 : 0;
    this.traceDepth = parent?.traceDepth ?? 0;
    this.conditionDepth = parent?.conditionDepth ?? 0;
    this.startedAt = parent?.startedAt ?? proc.world.now;
    this.dice = new Dice(proc.world.seed, `RANDOM ${proc.host.name} ${proc.process.pid}`);
    if (parent) proc.nesting = parent.proc.nesting;
  }

  /** What it costs to copy this shell, or to work out its environment. */
  get copyWork(): number {
    return this.variables.count * VARIABLE_WORK;
  }

  get line(): number {
    return this.source.lineAt(this.position);
  }

  /** `bash` at a prompt, else such as `deploy.sh: line 3`. */
  get errorPrefix(): Bytes {
    const { line } = this;
    return line === 0 ? this.source.name : `${this.source.name}: line ${line}`;
  }

  get ifs(): Bytes {
    return this.variables.text('IFS') ?? ' \t\n';
  }

  readonly spend = (work: number): void => this.proc.spend(work);

  warn(message: Bytes): void {
    this.spend(FAILURE_WORK);
    this.proc.printError(`${this.errorPrefix}: ${message}\n`);
  }

  setOption(option: ShellOption, on: boolean): void {
    const options = new Set(this.options);
    if (on) options.add(option);
    else options.delete(option);
    this.options = options;
  }

  /** Goes one level deeper. Each call is paired with `ascend`. */
  descend(): void {
    if (this.proc.nesting >= SHELL_NESTING) {
      throw new LimitError(`commands are nested more than ${SHELL_NESTING} deep (the nesting limit)`);
    }
    this.proc.nesting++;
  }

  ascend(): void {
    this.proc.nesting--;
  }
}
