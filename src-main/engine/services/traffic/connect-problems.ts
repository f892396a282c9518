import type { ConnectFailure } from '../../world/network/connect.ts';

const NO_RESOLVER_MS = 10_000;
const NO_HOST_MS = 3070;

/** How long a sender waits for a resolver that does not answer, and for a host that is not there. */
export const FAILURE_MS: Readonly<Record<string, number>> = {
  'resolver-timeout': NO_RESOLVER_MS,
  unreachable: NO_HOST_MS,
};

const PROBLEMS: Readonly<Record<ConnectFailure, { ms: number; reason: string }>> = {
  refused: { ms: 0, reason: 'Connection refused' },
  timeout: { ms: Infinity, reason: 'timed out' },
  unreachable: { ms: NO_HOST_MS, reason: 'No route to host' },
  'unknown-name': { ms: 0, reason: 'Name or service not known' },
  'resolver-timeout': { ms: NO_RESOLVER_MS, reason: 'Temporary failure in name resolution' },
};

/** What a client library says of a connection that failed, and how long it waited. */
export function connectProblem(failure: ConnectFailure, patienceMs: number): { ms: number; reason: string } {
  const { ms, reason } = PROBLEMS[failure];
  // A lookup is not covered by the time-out for connecting.
  return ms <= patienceMs || failure === 'resolver-timeout' ? { ms, reason } : { ms: patienceMs, reason: 'timed out' };
}
