import type { Alert } from '#shared/panels.ts';
import type { Fleet } from '../fleets/fleet.ts';
import type { Bytes } from '../text/bytes.ts';
import { copyData } from './copy.ts';
import type { Disk } from './files/disk.ts';
import type { JournalEntry } from './journal.ts';
import type { Meter } from './meters.ts';
import type { Churn } from './network/churn.ts';
import type { Firewall } from './network/firewall.ts';
import type { Network } from './network/links.ts';
import type { Stub } from './network/names.ts';
import type { Listener } from './network/sockets.ts';
import type { Exit, Process } from './processes.ts';
import type { Signal } from './signals.ts';
import type { Unit } from './units.ts';

/** A request from cron or systemd to run a program as a process that they have already listed. */
export interface Launch {
  pid: number;
  argv: readonly Bytes[];
  /** The tag under which its output goes to the journal. With null, the output is thrown away. */
  journalAs: string | null;
}

/** A check that runs on a host and leaves its verdict in a file. The monitoring server expects to hear from it. */
export interface LocalCheck extends Omit<Alert, 'since'> {
  resultFile: Bytes;
}

export interface Host {
  name: string;
  address: string;
  cores: number;
  memoryBytes: number;
  swapBytes: number;
  bootedAt: number;
  /** How far its clock is ahead of the true time. */
  clockErrorMs: number;
  disk: Disk;
  processes: Map<number, Process>;
  nextPid: number;
  units: Map<string, Unit>;
  listeners: Listener[];
  firewall: Firewall;
  stub?: Stub;
  /** Kept only where connections are opened and closed in numbers. */
  churn?: Churn;
  /** A damaged cable: the share of frames that it corrupts in each direction, and since when. */
  badCable?: { loss: number; since: number };
  journal: JournalEntry[];
  /** What services keep in their data files, by directory. It outlives their processes. */
  stores: Map<Bytes, unknown>;
  /** Kernel settings that differ from their defaults. */
  sysctl: Map<string, string>;
  /** The averages over one, five and fifteen minutes. */
  load: [number, number, number];
  /** Since boot: core time that was spent working and waiting for the disk, and kills by the OOM killer. */
  totals: { busyMs: number; waitingMs: number; outOfMemoryKills: number };
  /** Since boot, on a disk that a service has to itself and whose contents are only counted. */
  dataDisk?: { busyMs: number; readKib: number; writtenKib: number };
  /** The share of available memory that holds files, now and once it has settled, where that is not the usual. */
  pageCache?: { share: number; settlesAt: number };
  localChecks?: readonly LocalCheck[];
  /** On their way to rsyslog, to a process, to systemd and to the scheduler. */
  unforwarded: JournalEntry[];
  signals: { pid: number; signal: Signal }[];
  exits: { unit: string; pid: number; exit: Exit }[];
  launches: Launch[];
}

/** What has happened to customers since the world began. Grading reads this, never logs or panels. */
export interface Tally {
  served: number;
  failed: number;
  /** Rows that had been acknowledged and are gone. */
  lostRows: number;
}

/** How one build of the fleet's own software misbehaves. It is kept here because a file would give it away. */
export interface Build {
  /** The column that it looks orders up by, if not their key. */
  findsOrdersBy?: string;
  /** The share of checkouts that never give their database connection back. */
  leakedConnectionShare?: number;
  leakBytesPerRequest?: number;
  bugs?: readonly Bug[];
  /** It needs a key for customers' sessions, and the same one as every other server. */
  signsSessions?: true;
}

/** Code that gets a share of some routes' requests wrong. */
export interface Bug {
  paths: readonly string[];
  share: number;
  /** It runs only for the customers who have this feature flag. */
  flag?: string;
  /** What the app logs. */
  message: string;
  /** With this, the request does not fail: the customer is given this wrong answer. */
  answer?: Readonly<Record<string, string | number>>;
}

/** Customers' phones, each of which keeps a connection to the app and dials again when it has none. */
export interface Phones {
  count: number;
  /** The longest random pause before a retry that the app has last asked for. */
  jitterSeconds: number;
}

/** Someone outside who keeps guessing passwords. */
export interface Guesser {
  address: string;
  users: string[];
  perMinute: number;
}

/** Customers come in `times` their usual number until then. */
export interface Surge {
  times: number;
  until: number;
}

/** A second fault: shell text that is run as root once a service has been healthy for a moment. */
export interface Pending {
  healthy: string;
  healthySince: number | null;
  host: string;
  script: Bytes;
}

/** Everything that is simulated, as plain data. */
export interface World {
  fleet: Fleet;
  seed: number;
  /** Unix time in milliseconds. */
  now: number;
  tickedAt: number;
  /** The length of the last tick. */
  tickSeconds: number;
  hosts: Map<string, Host>;
  network: Network | null;
  builds: Map<string, Build>;
  guessers: Guesser[];
  surge: Surge | null;
  phones?: Phones;
  pending: Pending[];
  tally: Tally;
  /** The last tick's traffic, for `customers`, each service by name and each pair that `callMeter` names. */
  meters: Map<string, Meter>;
  /** Alerts whose condition holds. `since` is when each began, or will begin, to fire. */
  alerts: Map<string, Alert>;
}

export function hostNamed(world: World, name: string): Host {
  const host = world.hosts.get(name);
  if (!host) throw new Error(`the fleet has no host ${name}`);
  return host;
}

/** A world that goes its own way from here. The two share their files until one of them writes. */
export const copyWorld = (world: World): World => copyData(world);

/** Where terminals open. */
export const firstHost = (world: World): Host => hostNamed(world, world.hosts.keys().next().value ?? '');
