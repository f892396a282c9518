import { connect } from '../../world/network/connect.ts';
import { connectProblem } from '../traffic/connect-problems.ts';
import type { App } from './state.ts';

const SMTP_PORT = 25;
const RELAY_TIMEOUT_MS = 5000;

/** What /health/full looks at beyond /health. Customers do not wait for the relay: receipts are queued for it. */
export function relayCheck({ world, host, daemon }: App): { ms: number; verdict: string } {
  const name = daemon.config['mail.relay'];
  if (name === '') return { ms: 0, verdict: 'ok' };
  const connection = connect(world, host, name, SMTP_PORT);
  if (typeof connection === 'string') {
    const { ms, reason } = connectProblem(connection, RELAY_TIMEOUT_MS);
    return { ms, verdict: `smtp ${name}:${SMTP_PORT}: ${reason}` };
  }
  return connection.process.stopped
    ? { ms: RELAY_TIMEOUT_MS, verdict: `smtp ${name}:${SMTP_PORT}: no greeting` }
    : { ms: connection.roundTripMs, verdict: 'ok' };
}
