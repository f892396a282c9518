import { BYTES_PER_WORK, EARNING_WAIT_MS } from '../limits.ts';
import type { Bytes } from '../text/bytes.ts';
import { Accounts } from '../world/accounts.ts';
import { SystemError } from '../world/errno.ts';
import { type Segment, sizeOf, weightOf } from '../world/files/content.ts';
import type { Inode } from '../world/files/disk.ts';
import { Files } from '../world/files/files.ts';
import { type Exit, holdFile, type OpenFile, type Process, releaseFile } from '../world/processes.ts';
import { type Signal, signalNumber } from '../world/signals.ts';
import type { Host, World } from '../world/world.ts';
import { type Absence, absentFile } from './absences.ts';
import { descriptorNamed, openDevice } from './devices.ts';
import type { Change, Job } from './job.ts';
import type { Machine } from './machine.ts';
import { Reader } from './reader.ts';
import type { Pace, Run, Wait } from './run.ts';
import { ContentStream, FileReader, FileWriter, Stream } from './streams.ts';
import type { Terminal } from './terminal.ts';

export type Descriptors = ReadonlyMap<number, Stream>;

const CLOSED = new Stream();
const WRITE_WORK = 2;
/** A failure is an exception on its way up through generators, which costs far more than its message. */
export const FAILURE_WORK = 300;
/** A file under /proc is made up from the process table; this is for each process in it. */
const PROC_FILE_WORK = 30;
/** A command's own price covers a path of ordinary depth. */
const FREE_DEPTH = 6;
const DIRECTORY_WORK = 3;
const OPEN_FILES_CEILING = 524_288;

/** What a process has beyond its entry in the host's table. A child inherits all of it. */
export interface Heritage {
  host: Host;
  job: Job;
  terminal: Terminal | null;
  /** Ctrl-C does not reach a background process. */
  background: boolean;
  descriptors: Descriptors;
}

/** A running process, and all that a command can touch. Nothing here reaches the real machine. */
export class Proc implements Heritage {
  readonly machine: Machine;
  readonly world: World;
  readonly host: Host;
  readonly process: Process;
  readonly parent: Proc | null;
  readonly terminal: Terminal | null;
  readonly files: Files;
  job: Job;
  background: boolean;
  descriptors: Descriptors;
  /** What its messages start with. A shell changes it while it runs a builtin. */
  name: Bytes;
  /** May take a signal, and then returns true. KILL and STOP cannot be taken. */
  onSignal: ((signal: Signal) => boolean) | undefined;
  /** Set by `nohup` and `trap ''`. Unlike a handler, it passes to children and to the programs that they become. */
  ignoredSignals: readonly Signal[];
  /** The hard limit on open files. */
  openFilesCeiling: number;
  /** The programs that it has become and the shell commands that it is inside. Each stays on the real stack. */
  nesting = 0;
  /** What it last failed to find, if only the simulation lacks that. */
  absence: Absence | undefined;
  exit: Exit | undefined;
  /** The scheduler's own: what this process waits for, and a signal that will be thrown into it. */
  wait: Wait | undefined;
  interruption: Signal | undefined;
  readonly #held: { stream: Stream; file: OpenFile | undefined }[] = [];

  constructor(machine: Machine, process: Process, parent: Proc | null, heritage: Heritage) {
    this.machine = machine;
    this.world = machine.world;
    this.process = process;
    this.parent = parent;
    this.name = process.name;
    this.openFilesCeiling = parent?.openFilesCeiling ?? OPEN_FILES_CEILING;
    this.ignoredSignals = parent?.ignoredSignals ?? [];
    this.host = heritage.host;
    this.job = heritage.job;
    this.terminal = heritage.terminal;
    this.background = heritage.background;
    this.descriptors = heritage.descriptors;
    this.files = new Files(this.world, this.host, process, {
      read: (path) => this.consulted(path),
      changed: (path, verb) => this.changed('file', verb, path),
      walked: (path, isFound) => this.walked(path, isFound),
    });
    for (const [fd, stream] of this.descriptors) this.hold(stream, fd);
  }

  get env(): ReadonlyMap<string, Bytes> {
    return this.process.env;
  }

  get accounts(): Accounts {
    return new Accounts(this.world, this.host);
  }

  get isRoot(): boolean {
    return this.process.uid === 0;
  }

  /** The exit status as a shell reports it, once the process has ended. */
  get status(): number {
    if (!this.exit) return 0;
    return 'status' in this.exit ? this.exit.status : 128 + signalNumber(this.exit.signal);
  }

  stream(fd: number): Stream {
    return this.descriptors.get(fd) ?? CLOSED;
  }

  get stdin(): Reader {
    return new Reader(this, this.stream(0));
  }

  /** The terminal, if standard output goes straight to a person. Colours, columns and full screens depend on it. */
  get screen(): Terminal | undefined {
    const { terminal } = this.stream(1);
    return terminal?.attended ? terminal : undefined;
  }

  /** Writes never block. A loop that writes without reading must call `pause`. */
  write(stream: Stream, segment: Segment): void {
    if (sizeOf(segment) === 0) return;
    // A terminal has to show every byte; a file or pipe keeps a block as a block.
    this.spend(WRITE_WORK + (stream.terminal ? 0 : weightOf(segment) / BYTES_PER_WORK));
    if (stream.terminal) stream.terminal.show(this, stream, segment);
    else stream.put(segment);
  }

  print(segment: Segment): void {
    this.write(this.stream(1), segment);
  }

  /** A full disk or a closed descriptor loses the text, as it would for a real tool. */
  printError(text: Bytes): void {
    const remark = this.absence && text.includes(this.absence.name) ? `brownout: ${this.absence.remark}\n` : '';
    this.absence = undefined;
    try {
      this.write(this.stream(2), text + remark);
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
    }
  }

  /** Prints `name: message` on standard error. */
  warn(message: Bytes): void {
    this.spend(FAILURE_WORK);
    this.printError(`${this.name}: ${message}\n`);
  }

  /** Opens a file operand. `-` is standard input. */
  open(path: Bytes): Reader {
    return path === '-' ? this.stdin : new Reader(this, this.openToRead(path));
  }

  /** The stream stays open until `release` or the end of the process. */
  openToRead(path: Bytes): Stream {
    return this.hold(descriptorNamed(this, path) ?? this.#openFileToRead(path));
  }

  openToWrite(path: Bytes, how: 'truncate' | 'append'): Stream {
    return this.hold(descriptorNamed(this, path) ?? this.#openFileToWrite(path, how));
  }

  /** The file behind a stream. One that came through `ssh` has none here: on this side it is a pipe. */
  inodeOf(stream: Stream): Inode | undefined {
    const file = this.#fileOf(stream);
    return file?.disk.inodes.get(file.inode);
  }

  hold(stream: Stream, fd?: number): Stream {
    stream.holders++;
    const own = this.#fileOf(stream);
    const file = own && holdFile(this.process, { inode: own.inode, path: own.path, access: own.access });
    if (file && fd !== undefined) file.fd = fd;
    this.#held.push({ stream, file });
    return stream;
  }

  release(stream: Stream): void {
    const index = this.#held.findLastIndex((held) => held.stream === stream);
    if (index < 0) return;
    const file = this.#held.splice(index, 1)[0]?.file;
    if (file) releaseFile(this.host, this.process, file);
    if (--stream.holders === 0) stream.close();
  }

  releaseAll(): void {
    for (const { stream } of this.#held.toReversed()) this.release(stream);
  }

  /** Pays for work, and throws at the job's limit. Any loop whose length the player controls must call it. */
  spend(work: number): void {
    this.machine.sliceLeft -= work;
    this.job.spend(work, this.world.now);
  }

  get shouldPause(): boolean {
    return this.machine.sliceLeft <= 0 || this.stream(1).congested || this.stream(2).congested;
  }

  /** Lets the others run if the slice is used up, and waits while the output is full. */
  *pause(): Run<void> {
    if (this.machine.sliceLeft <= 0) yield;
    for (const stream of [this.stream(1), this.stream(2)]) {
      if (stream.terminal) yield* stream.terminal.drain(this);
      else if (stream.congested) yield { ready: () => !stream.congested };
    }
  }

  *sleep(ms: number, pace: Pace = 'sleep'): Run<void> {
    const wakeAt = this.world.now + Math.ceil(ms);
    if (ms < EARNING_WAIT_MS && pace !== 'follow') this.job.earnNothingUntil(wakeAt);
    yield { wakeAt, pace };
    // A person is watching in real time, so a display that refreshes for ever cannot hang anything.
    if (pace === 'follow' && this.terminal?.attended && !this.background) this.job.refill();
  }

  /** Records that this command read a source of evidence other than a file, such as `journal` or `processes`. */
  consulted(source: string): void {
    this.job.sources.add(source);
  }

  /** Records a change to the system. Changes to files are recorded by `files`. */
  changed(kind: Change['kind'], verb: string, subject: string): void {
    this.job.onChange?.({ kind, host: this.host.name, verb, subject });
  }

  /** Pays for looking up a deep path, and notes one that only the simulation lacks. */
  walked(path: Bytes, isFound: boolean): void {
    const whole = path.startsWith('/') ? path : `${this.process.cwd}/${path}`;
    let depth = 0;
    for (let at = whole.indexOf('/'); at >= 0; at = whole.indexOf('/', at + 1)) depth++;
    this.job.owe(Math.max(0, depth - FREE_DEPTH) * DIRECTORY_WORK);
    if (!isFound) this.absence = absentFile(this, whole) ?? this.absence;
  }

  #fileOf({ file }: Stream): Stream['file'] {
    return file?.disk === this.host.disk ? file : undefined;
  }

  #openFileToRead(path: Bytes): Stream {
    const found = this.files.openToRead(path);
    const { inode } = found;
    if (inode.kind === 'device') return openDevice(this, inode.target);
    if (inode.generated) this.spend(this.host.processes.size * PROC_FILE_WORK);
    if (inode.generated?.kind === 'file') return new ContentStream([inode.generated.read()]);
    if (inode.generated) throw new SystemError('EISDIR');
    return new FileReader(this.host.disk, found);
  }

  #openFileToWrite(path: Bytes, how: 'truncate' | 'append'): Stream {
    const found = this.files.openToWrite(path, how);
    return found.inode.kind === 'device'
      ? openDevice(this, found.inode.target)
      : new FileWriter(this.host.disk, this.files, found);
  }
}
