import { LimitError, NotSimulated } from '../../errors.ts';
import { JOB_WORK } from '../../limits.ts';
import { SqlError } from '../../sql/model.ts';
import { splitStatements } from '../../sql/tokens.ts';
import { type Bytes, trim } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import { connect } from '../../world/network/connect.ts';
import { endProcess } from '../../world/processes.ts';
import { admit, clientPort } from '../postgres/admission.ts';
import { Backend, type Caller, MustWait } from '../postgres/backend/backend.ts';
import { runStatement } from '../postgres/backend/statements.ts';
import { CLIENT_TIMEOUT_MS } from '../postgres/clients.ts';
import { logServer } from '../postgres/log.ts';
import { waitLimit } from '../postgres/parameters.ts';
import { postgres } from '../postgres/postgres.ts';
import { closeSession, endTransaction, setActive } from '../postgres/sessions.ts';
import type { Postgres, Session } from '../postgres/state.ts';
import {
  flagValue,
  type Instance,
  instanceOf,
  report,
  requireSettings,
  type ServiceKind,
  StartFailure,
} from '../service.ts';

interface Script {
  statements: readonly Bytes[];
  /** How long the job works on the rows of each SELECT before it sends the next statement. */
  pauseMs: number;
}

interface Progress {
  backendPid: number | null;
  done: number;
  resumesAt: number;
}

type Job = Instance<Script, Progress>;

/** Throws `SqlError`. */
function sessionOf({ world, host, process, daemon: { state } }: Job): [Postgres, Session] {
  const { env } = process;
  const far = connect(world, host, env.get('PGHOST') ?? 'localhost', 5432);
  const server = typeof far === 'string' ? undefined : instanceOf(postgres, { world, ...far });
  if (typeof far === 'string' || !server) throw new SqlError('the server cannot be reached');
  const session =
    state.backendPid === null
      ? admit(server, {
          user: env.get('PGUSER') ?? '',
          password: env.get('PGPASSWORD'),
          database: env.get('PGDATABASE') ?? '',
          application: process.unit?.replace('.service', ''),
          client: { host: host.name, pid: process.pid, address: far.source, port: clientPort(server) },
        })
      : server.daemon.state.sessions.find(({ pid }) => pid === state.backendPid);
  if (typeof session !== 'object') throw new SqlError(session ?? 'server closed the connection unexpectedly');
  state.backendPid = session.pid;
  return [server, session];
}

function callerFor(job: Job): Caller {
  let left = JOB_WORK;
  return {
    spend(work) {
      left -= work;
      if (left < 0) throw new SqlError('this is too much work to simulate');
    },
    consulted() {},
    changed() {},
    notice: (text) => report(job, text),
  };
}

/** A wait that applications would sit out is shorter than a tick, so it ends at once. */
function checkPatience(server: Postgres, session: Session): void {
  const limit = waitLimit(server, session);
  if (limit && (limit.ms <= CLIENT_TIMEOUT_MS || server.world.now - session.changedAt >= limit.ms))
    throw new SqlError(limit.message);
}

/** Sends the next statement, or goes on waiting for its lock. Says whether it ran. */
function send(job: Job, server: Postgres, session: Session, caller: Caller, statement: Bytes): boolean {
  const { world, daemon } = job;
  if (session.cancelled) throw new SqlError('canceling statement due to user request');
  if (!session.active) Object.assign(session, { query: statement, queryAt: world.now });
  const backend = new Backend(server, session, caller);
  try {
    const { tag, rows } = runStatement(backend, statement, true);
    if (backend.labours.length > 0) throw new NotSimulated('long work in a job');
    report(job, tag);
    daemon.state.resumesAt = world.now + backend.sleepMs + (rows?.length ? daemon.config.pauseMs : 0);
  } catch (error) {
    if (!(error instanceof MustWait)) throw error;
    setActive(server, session, true);
    checkPatience(server, session);
    return false;
  }
  if (!session.transaction?.explicit) endTransaction(server, session, 'commits');
  setActive(server, session, false);
  return true;
}

function advance(job: Job): void {
  const { world, host, process, daemon } = job;
  const { config, state } = daemon;
  const [server, session] = sessionOf(job);
  const caller = callerFor(job);
  try {
    for (const statement of config.statements.slice(state.done)) {
      if (world.now < state.resumesAt || !send(job, server, session, caller, statement)) return;
      state.done++;
    }
  } catch (error) {
    if (error instanceof SqlError) logServer(server, `ERROR:  ${error.message}\nSTATEMENT:  ${session.query}`, session);
    closeSession(server, session);
    throw error;
  }
  closeSession(server, session);
  endProcess(host, process, { status: 0 });
}

/** A batch job that sends a file of SQL to PostgreSQL, and stops at the first error. It logs in by libpq's variables. */
export const runSql: ServiceKind<Script, Progress> = {
  program: 'run-sql',
  load(placed, argv) {
    const path = flagValue(argv, '--file');
    const pauseMs = Number(flagValue(argv, '--pause') ?? 0) * SECOND;
    if (path === undefined || !(pauseMs >= 0))
      throw new StartFailure(`usage: ${argv[0]} --file FILE [--pause SECONDS]`);
    const text = requireSettings(placed, path);
    const { statements, rest } = splitStatements(text.replace(/^--.*/gm, ''));
    return { statements: [...statements, rest].map(trim).filter(Boolean), pauseMs };
  },
  start({ process }) {
    process.memoryBytes = 18 * MIB;
    return { backendPid: null, done: 0, resumesAt: 0 };
  },
  tick(job) {
    try {
      advance(job);
    } catch (error) {
      if (!(error instanceof SqlError || error instanceof NotSimulated || error instanceof LimitError)) throw error;
      report(job, `ERROR:  ${error.message}`, { priority: 'err' });
      endProcess(job.host, job.process, { status: 1 });
    }
  },
};
