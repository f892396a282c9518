import { CHANGE_LOG } from '../../world/change-log.ts';
import type { Clue } from '../fault.ts';
import { APP_LOG } from './paths.ts';
import { on } from './shell-text.ts';
import { WEB_HOSTS, withEachServer } from './web-tier.ts';

/** The first look when some servers fail, or all do in the same way. */
export const serversComplain = (finding: string, line: RegExp): Clue => ({
  command: withEachServer('curl -s -m 30 $h:8080/health'),
  why: 'Go past the load balancer and ask each server how it is. Note which differ.',
  finding,
  hint: 'Do all three servers fail alike? Each can say for itself what it lacks.',
  sources: ['http', APP_LOG],
  line,
});

export const inAppLog = (finding: string, line: RegExp, host: string = WEB_HOSTS[0], word = 'ERROR'): Clue => ({
  command: on(host, `tail -n 2000 ${APP_LOG} | grep ${word} | tail -n 4`),
  why: 'Read what the app says of the requests that go wrong.',
  finding,
  hint: 'Which requests go wrong, and what does the app itself say of them?',
  sources: [APP_LOG],
  line,
});

export const inHistory = (finding: string, line: RegExp): Clue => ({
  command: 'deploy history -n 8',
  why: 'Most outages follow a change. Line the changes up with the time at which this began.',
  finding,
  hint: 'What was changed just before this began? Releases are not the only changes.',
  sources: ['deploy', CHANGE_LOG],
  line,
});
