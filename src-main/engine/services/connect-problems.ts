import type { ConnectFailure } from '../world/network/connect.ts';

const PROBLEMS: Readonly<Record<ConnectFailure, { ms: number; reason: string }>> = {
  refused: { ms: 0, reason: 'Connection refused' },
  timeout: { ms: Infinity, reason: 'timed out' },
  unreachable: { ms: 3070, reason: 'No route to host' },
  'unknown-name': { ms: 0, reason: 'Name or service not known' },
  'resolver-timeout': { ms: 10_000, reason: 'Temporary failure in name resolution' },
};

/** What a client library says of a connection that failed, and how long it waited. */
export function connectProblem(failure: ConnectFailure, patienceMs: number): { ms: number; reason: string } {
  const { ms, reason } = PROBLEMS[failure];
  // A lookup is not covered by the time-out for connecting.
  return ms <= patienceMs || failure === 'resolver-timeout' ? { ms, reason } : { ms: patienceMs, reason: 'timed out' };
}
