import type { Proc } from '../../../kernel/proc.ts';
import { type Run, Signalled } from '../../../kernel/run.ts';
import { Backend, type Caller, MustWait, type Outcome } from '../../../services/postgres/backend/backend.ts';
import { runStatement } from '../../../services/postgres/backend/statements.ts';
import { blockersOf, isDeadlocked } from '../../../services/postgres/locks.ts';
import { logServer } from '../../../services/postgres/log.ts';
import { settingOf, waitLimit } from '../../../services/postgres/parameters.ts';
import {
  closeSession,
  endTransaction,
  releaseLocks,
  setActive,
  sweepSessions,
} from '../../../services/postgres/sessions.ts';
import type { Postgres, Session } from '../../../services/postgres/state.ts';
import { SqlError } from '../../../sql/model.ts';
import { splitStatements } from '../../../sql/tokens.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import type { Target } from './target.ts';

/** As much of a query as `pg_stat_activity` keeps. */
const QUERY_BYTES = 1023;
/** Work that is done sooner takes no time. */
const NOTICED_MS = 100;
const CANCELLED = 'canceling statement due to user request';
const CLOSED = `server closed the connection unexpectedly
\tThis probably means the server terminated abnormally
\tbefore or while processing the request.`;

export class ConnectionLost extends Error {}

/** A client's end of a session. It waits for locks and for `pg_sleep` as the process that it is. */
export class Connection {
  readonly target: Target;
  readonly server: Postgres;
  readonly session: Session;
  readonly #caller: Caller;

  constructor(proc: Proc, target: Target, server: Postgres, session: Session) {
    this.target = target;
    this.server = server;
    this.session = session;
    this.#caller = {
      spend: (work) => proc.spend(work),
      consulted: (source) => proc.consulted(source),
      changed: (kind, verb, subject) => proc.changed(kind, verb, subject),
      notice: (text) => proc.printError(`${text}\n`),
    };
  }

  get isOpen(): boolean {
    return this.server.host.processes.has(this.session.pid);
  }

  close(): void {
    closeSession(this.server, this.session);
  }

  /** Sends a query. Its statements share a transaction. Throws `SqlError`, `NotSimulated` or `ConnectionLost`. */
  *query(text: Bytes, onOutcome: (outcome: Outcome) => void): Run<void> {
    const { statements, rest } = splitStatements(text);
    if (rest !== '') statements.push(rest);
    let offset = 0;
    const steps = statements.map((statement) => (backend: Backend): Outcome => {
      const start = text.indexOf(statement, offset);
      this.session.statement = statement.slice(0, QUERY_BYTES);
      setActive(this.server, this.session, true);
      try {
        const outcome = runStatement(backend, statement, statements.length === 1);
        offset = start + statement.length;
        return outcome;
      } catch (error) {
        if (error instanceof SqlError && error.position !== undefined) error.position += start;
        throw error;
      }
    });
    yield* this.#transact(text, steps, onOutcome);
  }

  /** Does what the real tool does with queries of the catalogue. `label` is what others see it running. */
  *inspect<Result>(label: Bytes, read: (backend: Backend) => Result): Run<Result> {
    const results: Result[] = [];
    yield* this.#transact(label, [read], (result) => results.push(result));
    return results[0] as Result;
  }

  *#transact<Result>(
    text: Bytes,
    steps: readonly ((backend: Backend) => Result)[],
    onResult: (result: Result) => void,
  ): Run<void> {
    const { server, session } = this;
    if (this.isOpen) sweepSessions(server);
    this.#checkOpen();
    Object.assign(session, { query: text.slice(0, QUERY_BYTES), queryAt: server.world.now, cancelled: false });
    let succeeded = false;
    try {
      for (const step of steps) onResult(yield* this.#perform(step));
      succeeded = true;
    } catch (error) {
      if (error instanceof Signalled && error.signal === 'INT')
        this.#caller.notice(`Cancel request sent\nERROR:  ${CANCELLED}`);
      if (error instanceof SqlError)
        logServer(server, `ERROR:  ${error.message}\nSTATEMENT:  ${session.query}`, session);
      throw error;
    } finally {
      const { transaction } = session;
      if (!transaction?.explicit) endTransaction(server, session, succeeded && this.isOpen ? 'commits' : 'rollbacks');
      else if (!succeeded) {
        transaction.failed = true;
        transaction.pending.clear();
        releaseLocks(server, session);
      }
      setActive(server, session, false);
    }
  }

  *#perform<Result>(step: (backend: Backend) => Result): Run<Result> {
    const { server, session } = this;
    for (;;) {
      setActive(server, session, true);
      const backend = new Backend(server, session, this.#caller);
      try {
        const result = step(backend);
        if (backend.sleepMs > 0) yield* this.#sleep(backend.sleepMs, true);
        for (const { ms, finish } of backend.labours) {
          if (ms >= NOTICED_MS) yield* this.#sleep(ms, false);
          finish();
        }
        this.#checkInterrupts();
        return result;
      } catch (error) {
        if (!(error instanceof MustWait)) throw error;
      }
      setActive(server, session, true);
      yield* this.#awaitLock(backend);
    }
  }

  #checkOpen(): void {
    const { farewell } = this.session;
    if (!this.isOpen) throw new ConnectionLost(farewell ? `${farewell}\n${CLOSED}` : CLOSED);
  }

  #checkInterrupts(): void {
    this.#checkOpen();
    if (this.session.cancelled) throw new SqlError(CANCELLED);
  }

  *#wait(ms: number, isOver: () => boolean, pace: 'sleep' | 'follow'): Run<void> {
    const ready = (): boolean => !this.isOpen || this.session.cancelled || isOver();
    yield { ready, wakeAt: this.server.world.now + ms, pace };
    this.#checkInterrupts();
  }

  *#sleep(ms: number, isIdle: boolean): Run<void> {
    const limitMs = Number(settingOf(this.server, this.session, 'statement_timeout')) || Infinity;
    this.session.sleeping = isIdle;
    yield* this.#wait(Math.min(ms, limitMs), () => false, 'sleep');
    this.session.sleeping = false;
    if (ms > limitMs) throw new SqlError('canceling statement due to statement timeout');
  }

  *#awaitLock({ catalogue }: Backend): Run<void> {
    const { server, session } = this;
    const { world, daemon } = server;
    const limit = waitLimit(server, session);
    const deadline = world.now + (limit?.ms ?? Infinity);
    const isFree = (): boolean => blockersOf(daemon.state, session).length === 0;
    for (;;) {
      yield* this.#wait(Math.min(SECOND, deadline - world.now), isFree, limit ? 'sleep' : 'follow');
      if (isFree()) return;
      if (limit && world.now >= deadline) throw new SqlError(limit.message);
      if (!isDeadlocked(daemon.state, session)) continue;
      catalogue.totals.deadlocks++;
      const detail = `Process ${session.pid} waits for a lock; blocked by process ${blockersOf(daemon.state, session)[0]?.pid}.`;
      throw new SqlError('deadlock detected', { detail, hint: 'See server log for query details.' });
    }
  }
}
