import type { Gauge } from '#shared/panels.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { Placed } from '../service.ts';
import type { Response } from '../traffic/http.ts';
import type { WorkQueue } from '../work-queue.ts';
import type { Flow } from './flow.ts';
import type { Address, COMMON, Schema, ValuesOf } from './settings.ts';
import type { Tick } from './tick.ts';

export type Config<Own extends Schema = Schema> = ValuesOf<typeof COMMON> &
  ValuesOf<Own> & { readonly upstreams: ReadonlyMap<string, Address> };

/** What the framework that all the shop's services share keeps for each. */
export interface Runtime {
  /** When it will open its port. Null once it has. */
  listensAt: number | null;
  queue: WorkQueue;
  responses: Map<number, number>;
  /** The commonest reason for failing requests in the last tick and in this one, if enough of them failed. */
  lastError: Bytes | null;
  failures: Map<Bytes, number>;
  /** Memory that the role holds beyond the usual. */
  heldBytes: number;
}

/** One running service of the shop. `state` is in its memory, so a restart loses it; files and stores stay. */
export interface Member<Own extends Schema = Schema, State = unknown> extends Placed {
  name: string;
  config: Config<Own>;
  state: State;
  runtime: Runtime;
}

/** Why a service cannot do its job, and the status that it answers with. */
export interface Problem {
  status: number;
  message: Bytes;
}

/** A kind of request that customers or other services make, a tick's worth at a time. */
export interface Route<Self> {
  cpuMs: number;
  /** Does the work, and fails the requests that it cannot serve. Gives the body for the rest. */
  handle(self: Self, flow: Flow): unknown;
}

/** What sets one service of the shop apart from the others. */
export interface Role<Own extends Schema = Schema, State = unknown> {
  name: string;
  /** The services that it calls. Each needs a `NAME_address` setting. */
  calls: readonly string[];
  settings: Own;
  start(): State;
  /** By method and path, such as `GET /verify`. `*` takes whatever is left. */
  routes: Readonly<Record<string, Route<Member<Own, State>>>>;
  /** What an operator may POST to, by path. These do not wait behind customers. */
  controls?: Readonly<Record<string, (self: Member<Own, State>, query: ReadonlyMap<Bytes, Bytes>) => Response>>;
  tick?(self: Member<Own, State>, tick: Tick): void;
  /** What `/healthz` reports of the service itself. It is asked on every tick, so it must be cheap. */
  problem?(self: Member<Own, State>): Problem | undefined;
  gauges?(self: Member<Own, State>): Gauge[];
  /** Reads again what it loads besides its settings. */
  reload?(self: Member<Own, State>): void;
  shutDown?(self: Member<Own, State>): void;
}

export function defineRole<const Own extends Schema, State>(role: Role<Own, State>): Role<Own, State> {
  return role;
}

export const unavailable = (message: Bytes): Problem => ({ status: 503, message });

/** What a service keeps on disk in a form of its own. It outlives the process. */
export function stored<Data>({ host }: Pick<Placed, 'host'>, path: Bytes, initial: () => Data): Data {
  if (!host.stores.has(path)) host.stores.set(path, initial());
  return host.stores.get(path) as Data;
}
