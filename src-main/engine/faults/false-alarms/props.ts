import { singleGet } from '../../services/traffic/http.ts';
import { send } from '../../services/traffic/send.ts';
import type { Clue } from '../fault.ts';
import { checkResult, checkScript } from '../props/local-check.ts';
import type { Stage } from '../stage.ts';

export const STAND_DOWN =
  'Nothing needs mending now. Say so with "incident diagnose nothing", and tell people why the alert fired.';

/** The first look at an alert that a script raises. */
export const readsCheck = (alert: string, finding: string, line: RegExp): Clue => ({
  command: `cat ${checkResult(alert)} ${checkScript(alert)}`,
  why: 'Find out what the alert measures, which is not always what its name says.',
  finding,
  hint: 'The alert names the script that raised it. What does that script really measure?',
  sources: [checkScript(alert), checkResult(alert)],
  line,
});

export interface Visitor {
  address: string;
  agent: string;
}

/** One request from outside, which leaves its lines in the logs. */
export function fetchAs({ world, host }: Stage, { address, agent }: Visitor, site: string, path: string): void {
  const headers = new Map([
    ['host', site],
    ['user-agent', agent],
  ]);
  send(world, address, { name: host.address, port: 80, tls: false, timeoutMs: 10_000 }, singleGet(path, headers));
}
