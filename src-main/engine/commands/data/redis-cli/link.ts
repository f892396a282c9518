import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { accept, clientKey } from '../../../services/redis/connections.ts';
import { redis } from '../../../services/redis/redis.ts';
import type { Client, Redis } from '../../../services/redis/state.ts';
import { instanceOf } from '../../../services/service.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { type ConnectFailure, type Connection, connect } from '../../../world/network/connect.ts';
import type { Host } from '../../../world/world.ts';
import { errorIn } from './format.ts';
import { execute } from './handlers/execute.ts';
import type { Reply } from './handlers/request.ts';

export interface Target {
  host: Bytes;
  port: number;
  database: number;
  /** The arguments of AUTH. */
  login: Bytes[];
}

/** The connection failed or broke. The message is what redis-cli prints. */
export class LinkError extends Error {}

export const CLOSED = 'Error: Server closed the connection';

const FAILURES: Partial<Record<ConnectFailure, [reason: string, seconds: number]>> = {
  refused: ['Connection refused', 0],
  timeout: ['Connection timed out', 130],
  unreachable: ['No route to host', 3],
};

/** redis-cli's connection. It is opened again when a command finds it closed. */
export class Link {
  readonly #proc: Proc;
  readonly #target: Target;
  #open: { server: Redis; client: Client } | undefined;
  /** The error with which the server turned the connection away. */
  #rejection: Bytes | undefined;
  roundTripMs = 0;

  constructor(proc: Proc, target: Target) {
    this.#proc = proc;
    this.#target = { ...target };
  }

  /** The server's record of this connection, while it lasts. */
  get client(): Client | undefined {
    if (!this.#open) return undefined;
    const { server, client } = this.#open;
    const isAlive = server.host.processes.get(server.process.pid) === server.process;
    return isAlive && server.daemon.state.clients.get(clientKey(this.#proc)) === client ? client : undefined;
  }

  get serverHost(): Host | undefined {
    return this.#open?.server.host;
  }

  get prompt(): Bytes {
    const { host, port, database } = this.#target;
    return this.client || this.#rejection ? `${host}:${port}${database ? `[${database}]` : ''}> ` : 'not connected> ';
  }

  *open(): Run<void> {
    const proc = this.#proc;
    const { login, database } = this.#target;
    this.#rejection = undefined;
    const connection = yield* this.#dial();
    const server = instanceOf(redis, { world: proc.world, host: connection.host, process: connection.process });
    if (!server) throw new LinkError('Error: Protocol error, what answers on this port is not Redis');
    const client = accept(server, proc, connection);
    this.roundTripMs = connection.roundTripMs;
    if (typeof client === 'string') {
      this.#rejection = client;
      return;
    }
    this.#open = { server, client };
    const authError = login.length > 0 && errorIn(yield* this.send(['auth', ...login]));
    if (authError) proc.printError(`AUTH failed: ${authError}\n`);
    const selectError = !authError && database !== 0 && errorIn(yield* this.send(['select', String(database)]));
    if (selectError) proc.printError(`SELECT ${database} failed: ${selectError}\n`);
    this.#target.database = client.database;
  }

  *send(words: Bytes[]): Run<Reply> {
    const proc = this.#proc;
    if (!this.client) yield* this.open();
    if (this.#rejection) return { error: this.#rejection };
    while (this.client && this.#open?.server.process.stopped) yield* proc.sleep(SECOND, 'follow');
    if (!this.#open || !this.client) throw new LinkError(CLOSED);
    const { server, client } = this.#open;
    proc.consulted('redis');
    const reply = execute(proc, server, client, words);
    const name = errorIn(reply) ? '' : lowerCase(words[0] ?? '');
    if (name === 'auth') this.#target.login = words.slice(1);
    if (name === 'select') this.#target.database = client.database;
    if (proc.shouldPause) yield* proc.pause();
    return reply;
  }

  *#dial(): Run<Connection> {
    const { host, port } = this.#target;
    const connection = connect(this.#proc.world, this.#proc.host, host, port);
    if (typeof connection !== 'string') return connection;
    const [reason, seconds] = FAILURES[connection] ?? ['Name or service not known', 0];
    if (seconds > 0) yield* this.#proc.sleep(seconds * SECOND);
    throw new LinkError(`Could not connect to Redis at ${host}:${port}: ${reason}`);
  }
}
