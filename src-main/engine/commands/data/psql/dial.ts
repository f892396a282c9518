import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Applicant, admit, asksForPassword, clientPort } from '../../../services/postgres/admission.ts';
import { postgres, socketPath } from '../../../services/postgres/postgres.ts';
import { sweepSessions } from '../../../services/postgres/sessions.ts';
import type { Postgres } from '../../../services/postgres/state.ts';
import { instanceOf, instancesOf } from '../../../services/service.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { connect } from '../../../world/network/connect.ts';
import { resolveName } from '../../../world/network/names.ts';
import { Connection } from './connection.ts';
import { CONNECTION_FAILED, storedPassword, type Target } from './target.ts';

/** When the kernel gives up on a SYN that nobody answers. */
const TCP_TIMEOUT_SECONDS = 130;
const CONNECT_WORK = 500;
const TCP_ADVICE = '\n\tIs the server running on that host and accepting TCP/IP connections?';
const SOCKET_ADVICE = '\n\tIs the server running locally and accepting connections on that socket?';

/** `source` is the address that the server sees, or '' on its socket. */
type Reached = { server: Postgres; source: string };

export class ConnectionFailure extends CommandError {
  readonly reason: Bytes;

  constructor(reason: Bytes) {
    super(`error: ${reason}`, CONNECTION_FAILED);
    this.reason = reason;
  }
}

function failure({ world, host: here }: Proc, { host, port }: Target, why: Bytes): ConnectionFailure {
  if (host.startsWith('/'))
    return new ConnectionFailure(`connection to server on socket "${socketPath(port, host)}" failed: ${why}`);
  const resolved = resolveName(world, here, host);
  if (typeof resolved === 'string')
    return new ConnectionFailure(`could not translate host name "${host}" to address: Name or service not known`);
  const address = resolved.address === host ? '' : ` (${resolved.address})`;
  return new ConnectionFailure(`connection to server at "${host}"${address}, port ${port} failed: ${why}`);
}

function throughSocket(proc: Proc, target: Target): Reached {
  const socket = proc.files.peek(socketPath(target.port, target.host));
  if (!socket) throw failure(proc, target, `No such file or directory${SOCKET_ADVICE}`);
  const server = instancesOf(postgres, proc.world, proc.host).find(({ daemon }) => daemon.config.port === target.port);
  if (!server) throw failure(proc, target, `Connection refused${SOCKET_ADVICE}`);
  return { server, source: '' };
}

function* throughNetwork(proc: Proc, target: Target): Run<Reached> {
  const { world } = proc;
  const far = connect(world, proc.host, target.host, target.port);
  if (far === 'timeout') {
    yield* proc.sleep(Math.min(target.timeoutSeconds || Infinity, TCP_TIMEOUT_SECONDS) * SECOND);
    throw failure(proc, target, target.timeoutSeconds ? 'timeout expired' : `Connection timed out${TCP_ADVICE}`);
  }
  if (typeof far === 'string')
    throw failure(proc, target, `${far === 'refused' ? 'Connection refused' : 'No route to host'}${TCP_ADVICE}`);
  const server = instanceOf(postgres, { world, ...far });
  if (!server) throw failure(proc, target, 'received invalid response to SSL negotiation: H');
  return { server, source: far.source };
}

/** Gets as far as a postmaster that answers. Throws `ConnectionFailure`. */
export function* reachServer(proc: Proc, target: Target): Run<Reached> {
  const deadline = proc.world.now + (target.timeoutSeconds || Infinity) * SECOND;
  proc.consulted('database');
  for (;;) {
    proc.spend(CONNECT_WORK);
    const reached = target.host.startsWith('/') ? throughSocket(proc, target) : yield* throughNetwork(proc, target);
    if (!reached.server.process.stopped) return reached;
    if (proc.world.now >= deadline) throw failure(proc, target, 'timeout expired');
    yield* proc.sleep(SECOND, target.timeoutSeconds ? 'sleep' : 'follow');
  }
}

/** Logs in. Throws `ConnectionFailure`. */
export function* dial(proc: Proc, target: Target, mayAsk: boolean): Run<Connection> {
  const { server, source } = yield* reachServer(proc, target);
  const applicant: Applicant = {
    ...target,
    account: proc.accounts.userName(proc.process.uid),
    client: { host: proc.host.name, pid: proc.process.pid, address: source, port: source ? clientPort(server) : -1 },
  };
  if (asksForPassword(server, applicant)) applicant.password ??= storedPassword(proc, target);
  if (asksForPassword(server, applicant) && !applicant.password) {
    const typed =
      mayAsk && proc.terminal ? yield* proc.terminal.readTyped(proc, `Password for user ${target.user}: `) : null;
    const password = typed?.slice(0, -1);
    if (!password) throw failure(proc, target, 'fe_sendauth: no password supplied');
    return yield* dial(proc, { ...target, password }, false);
  }
  sweepSessions(server);
  const session = admit(server, applicant);
  if (typeof session === 'string') throw failure(proc, target, `FATAL:  ${session}`);
  return new Connection(proc, target, server, session);
}
