import type { Gauge } from '#shared/panels.ts';
import type { Bytes } from '../text/bytes.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { sliceContent, textOf } from '../world/files/content.ts';
import { CONFIG_BYTES } from '../world/files/disk.ts';
import { Files } from '../world/files/files.ts';
import { log, type NewEntry } from '../world/journal.ts';
import type { Certificate } from '../world/network/certificates.ts';
import type { Connection } from '../world/network/connect.ts';
import type { Daemon, Process } from '../world/processes.ts';
import type { Signal } from '../world/signals.ts';
import type { Host, World } from '../world/world.ts';
import type { Arrival, Reply, Send } from './traffic/http.ts';

/** A process, and where it is. */
export interface Placed {
  world: World;
  host: Host;
  process: Process;
}

/** A running service: a view of its main process. */
export interface Instance<Config = unknown, State = unknown> extends Placed {
  daemon: Daemon<Config, State>;
}

/** A service cannot start. The message is what it prints before it exits. */
export class StartFailure extends Error {}

/** The behaviour of one daemon. All that it remembers is plain data in `Config` and `State`. */
export interface ServiceKind<Config = unknown, State = unknown> {
  /** The program that its executable names. */
  program: string;
  /** Reads the settings from disk and changes nothing. Throws `StartFailure`. */
  load(placed: Placed, argv: readonly Bytes[]): Config;
  /** Opens logs and ports. Throws `StartFailure`. */
  start(placed: Placed, config: Config, build: string): State;
  /** Whether it has finished starting. Without this, it has. */
  isReady?(self: Instance<Config, State>): boolean;
  /** How long it needs to start, where that is known beforehand. A long tick then cannot hide a missed deadline. */
  startUpMs?(self: Instance<Config, State>): number;
  /** Set for a batch job, which a shell may run too: whether it got through its work. */
  hasFinished?(self: Instance<Config, State>): boolean;
  /** Says whether it took the signal. If not, the signal does what it does by default. */
  onSignal?(self: Instance<Config, State>, signal: Signal): boolean;
  /** The same for a signal to one of its workers, KILL included. */
  onWorkerSignal?(self: Instance<Config, State>, worker: Process, signal: Signal): boolean;
  /** Its last words on SIGTERM. */
  shutDown?(self: Instance<Config, State>): void;
  tick?(self: Instance<Config, State>, seconds: number, send: Send): void;
  serve?(self: Instance<Config, State>, arrival: Arrival, send: Send): Reply[];
  /** The certificates that it shows to a client that asks for a name. None if that port does not speak TLS. */
  chainFor?(self: Instance<Config, State>, connection: Connection, name: string): readonly Certificate[] | undefined;
  /** How much of its scarcest resource is in use, from 0 to 1. */
  saturation?(self: Instance<Config, State>): number;
  /** What its own health check finds wrong. Monitoring learns only that something is. */
  problem?(self: Instance<Config, State>): string | undefined;
  /** Whether its work is failing, where that includes work that no request asks for. */
  isFailing?(self: Instance<Config, State>): boolean;
  /** The requests that it has answered since it started, if it counts them. */
  answered?(self: Instance<Config, State>): number;
  /** Figures for the panels, and what it takes itself for in its cluster. */
  gauges?(self: Instance<Config, State>): Gauge[];
  role?(self: Instance<Config, State>): string;
}

/** What monitoring calls the service that a process belongs to. */
export function serviceNameOf({ world, host, process }: Placed): string {
  return world.fleet.serviceNames.get(host.name)?.get(process.unit ?? '') ?? process.unit ?? process.name;
}

export function instanceOf<Config, State>(
  kind: Partial<ServiceKind<Config, State>> & { program: string },
  { world, host, process }: Placed,
): Instance<Config, State> | undefined {
  const { daemon } = process;
  return daemon?.kind === kind.program ? { world, host, process, daemon: daemon as Daemon<Config, State> } : undefined;
}

export function instancesOf<Config, State>(
  kind: ServiceKind<Config, State>,
  world: World,
  host: Host,
): Instance<Config, State>[] {
  const instances: Instance<Config, State>[] = [];
  for (const process of host.processes.values()) {
    const instance = process.daemon && instanceOf(kind, { world, host, process });
    if (instance) instances.push(instance);
  }
  return instances;
}

export const filesOf = ({ world, host, process }: Placed): Files => new Files(world, host, process);

/** Reads a file of settings with the service's own rights. Throws `SystemError`. */
export function readSettings(placed: Placed, path: Bytes): Bytes {
  return textOf(sliceContent(filesOf(placed).content(path), 0, CONFIG_BYTES));
}

/** The same for a file without which it cannot start. Throws `StartFailure` with `complaint: reason`. */
export function requireSettings(placed: Placed, path: Bytes, complaint = `cannot read ${path}`): Bytes {
  const text = attempt(() => readSettings(placed, path));
  if (text instanceof SystemError) throw new StartFailure(`${complaint}: ${text.message}`);
  return text;
}

/** Writes to the journal as this process. */
export function report({ world, host, process }: Placed, message: Bytes, entry: Partial<NewEntry> = {}): void {
  log(world, host, { tag: process.name, pid: process.pid, unit: process.unit ?? undefined, message, ...entry });
}

/** The word after a flag on a daemon's command line. */
export function flagValue(argv: readonly Bytes[], flag: string): Bytes | undefined {
  return argv.includes(flag) ? argv[argv.indexOf(flag) + 1] : undefined;
}
