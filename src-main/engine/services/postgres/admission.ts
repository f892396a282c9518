import type { Bytes } from '../../text/bytes.ts';
import { methodFor } from './hba.ts';
import { logServer } from './log.ts';
import { settingOf } from './parameters.ts';
import { openSession } from './sessions.ts';
import { clusterOf, type Postgres, REPLICATION, type Session } from './state.ts';

const STARTING_UP = 'the database system is starting up';

export interface Applicant extends Pick<Session, 'user' | 'database' | 'client'> {
  password: Bytes | undefined;
  /** The account that the client runs as, which peer authentication goes by. */
  account?: Bytes;
  application?: Bytes;
}

export function asksForPassword({ daemon }: Postgres, { client, user, database }: Applicant): boolean {
  const method = methodFor(daemon.config.access, client.address, user, database);
  return method !== undefined && !['trust', 'reject', 'peer'].includes(method);
}

function failedAuthentication(server: Postgres, applicant: Applicant): Bytes | undefined {
  const { client, user, database, password } = applicant;
  const method = methodFor(server.daemon.config.access, client.address, user, database);
  const origin = `host "${client.address || '[local]'}", user "${user}"`;
  const who =
    database === REPLICATION
      ? `replication connection from ${origin}, no encryption`
      : `${origin}, database "${database}", no encryption`;
  if (method === undefined) return `no pg_hba.conf entry for ${who}`;
  if (method === 'reject') return `pg_hba.conf rejects connection for ${who}`;
  if (method === 'peer')
    return applicant.account === user ? undefined : `Peer authentication failed for user "${user}"`;
  if (method === 'trust' || (password && clusterOf(server).roles.get(user)?.password === password)) return undefined;
  return `password authentication failed for user "${user}"`;
}

function refusalToSend(server: Postgres, applicant: Applicant): Bytes | undefined {
  const most = Number(settingOf(server, undefined, 'max_wal_senders'));
  const role = clusterOf(server).roles.get(applicant.user);
  if (server.daemon.state.sessions.filter(({ database }) => database === REPLICATION).length >= most)
    return `number of requested standby connections exceeds max_wal_senders (currently ${most})`;
  const failure = failedAuthentication(server, applicant);
  if (failure) return failure;
  if (!role?.login) return `role "${applicant.user}" is not permitted to log in`;
  return role.replication || role.superuser ? undefined : 'must be superuser or replication role to start walsender';
}

/** The checks, in the order in which a backend makes them. */
function refusalOf(server: Postgres, applicant: Applicant): Bytes | undefined {
  const { config, state } = server.daemon;
  const { user, database } = applicant;
  const { roles, databases } = clusterOf(server);
  const free = config.maxConnections - state.sessions.filter(({ sender }) => !sender).length;
  if (state.readyAt !== null) return STARTING_UP;
  if (database === REPLICATION) return refusalToSend(server, applicant);
  if (free <= 0) return 'sorry, too many clients already';
  const failure = failedAuthentication(server, applicant);
  if (failure) return failure;
  const [role, catalogue] = [roles.get(user), databases.get(database)];
  if (!role) return `role "${user}" does not exist`;
  if (!role.login) return `role "${user}" is not permitted to log in`;
  const isFull = (limit: number, key: 'user' | 'database'): boolean =>
    !role.superuser && limit >= 0 && state.sessions.filter((open) => open[key] === applicant[key]).length >= limit;
  if (isFull(role.connectionLimit, 'user')) return `too many connections for role "${user}"`;
  if (!role.superuser && free <= Number(settingOf(server, undefined, 'superuser_reserved_connections')))
    return 'remaining connection slots are reserved for non-replication superuser connections';
  if (!catalogue) return `database "${database}" does not exist`;
  return isFull(catalogue.connectionLimit, 'database') ? `too many connections for database "${database}"` : undefined;
}

/** A new session, or the reason why not, which is also logged. */
export function admit(server: Postgres, applicant: Applicant): Session | Bytes {
  const { user, database, client, application = '' } = applicant;
  const refusal = refusalOf(server, applicant);
  if (refusal) {
    logServer(server, `FATAL:  ${refusal}`, { pid: server.host.nextPid++, user, database });
    return refusal;
  }
  const { roles, databases } = clusterOf(server);
  const inherited = [...(databases.get(database)?.settings ?? []), ...(roles.get(user)?.settings ?? [])];
  return openSession(server, {
    user,
    database,
    client,
    defaults: new Map([...inherited, ['application_name', application]]),
  });
}

export const clientPort = ({ host }: Postgres): number => 40_000 + (host.nextPid % 20_000);
