import { logEvent } from '../../services/shop/log.ts';
import { SECOND } from '../../text/time.ts';
import type { Stage } from '../stage.ts';

/** Things that go wrong once in any busy service, and sound worse than they are. */
const MISHAPS = [
  'GC pause of 1840 ms; heap at 91% before collection',
  'TLS handshake error from 203.0.113.57: unknown certificate authority',
  'recovered from a panic in a request handler: index out of range [3] with length 3',
  'slow request: 4120 ms, client closed the connection',
  'signing key v1 is deprecated and will be refused in 30 days',
  'connection reset by peer while writing a response',
];

/** Has a healthy service log a few alarming lines. */
export function mislead(stage: Stage, service: string): void {
  const { world, host, dice } = stage;
  for (let left = dice.between(2, 4); left > 0; left--) {
    const process = host.processes.get(host.units.get(service)?.mainPid ?? 0);
    if (process) logEvent({ world, host, process, name: service }, dice.pick(['warn', 'error']), dice.pick(MISHAPS));
    stage.passInDetail(2 * SECOND);
  }
}
