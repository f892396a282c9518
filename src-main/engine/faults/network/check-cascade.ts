import { z } from 'zod';
import { POOL_FILE, WATCH_CONFIG } from '../../services/neighbours/pool-watch.ts';
import { DAY } from '../../text/time.ts';
import type { World } from '../../world/world.ts';
import { defineFault, unlessFlawed } from '../fault.ts';
import { makeChange, noteChange } from '../props/changes.ts';
import { installDaemon } from '../props/install.ts';
import { ERROR_LOG } from '../props/paths.ts';
import { configuring, on } from '../props/shell-text.ts';
import { RELOAD, restartApps, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';
import { editWatch, isInPool, poolAfter, watchPool, watchProblem } from './pool.ts';

const RELAY_HOST = 'db-2';
const RELAY_RULE = 'INPUT -s 10.0.2.0/24 -p tcp --dport 25 -j ACCEPT';

const ABSENCES = {
  stopped: {
    note: 'postfix: stopped for an hour to move its spool; receipts will queue, no customer impact',
    away: 'systemctl stop postfix',
    back: 'systemctl start postfix',
  },
  blocked: {
    note: 'firewall: port 25 closed while the relay is audited; receipts will queue, no customer impact',
    away: `iptables -D ${RELAY_RULE}`,
    back: `iptables -A ${RELAY_RULE}`,
  },
};

/** Tries both ways of being wrong, each in a copy: the relay goes away again, and a server dies. */
function misjudgement(world: World): string | undefined {
  if (!WEB_HOSTS.some((host) => isInPool(world, host))) return 'the pool is empty';
  if (poolAfter(world, { [RELAY_HOST]: ABSENCES.stopped.away }).length === 0)
    return 'the pool would empty again the next time that the relay is away';
  const relayBack = `${ABSENCES.stopped.back}; ${ABSENCES.blocked.back}`;
  const pool = poolAfter(world, { [RELAY_HOST]: relayBack, 'web-1': 'systemctl stop app' });
  return pool.includes('web-1') ? 'a dead server would stay in the pool' : undefined;
}

export const checkCascade = defineFault({
  name: 'check_cascade',
  fleet: 'web-tier',
  params: z.strictObject({ relay: z.enum(['stopped', 'blocked']) }),
  prepare(stage) {
    const relay = stage.on(RELAY_HOST);
    installDaemon(relay, 'postfix', 'Postfix Mail Transport Agent', '/usr/lib/postfix/sbin/master', 'postfix-master');
    relay.sh(ABSENCES.blocked.back);
    for (const host of WEB_HOSTS) {
      stage
        .on(host)
        .sh(
          `${configuring(`[mail]\nrelay = ${RELAY_HOST}`)}; touch -d '60 days ago' /etc/app.conf; systemctl restart app`,
        );
    }
    watchPool(stage, '/health/full');
    noteChange(stage, 'pool-watch: ask for /health/full, so that no bad server is missed again', 30 * DAY);
  },
  inject(stage, { relay }) {
    const { note, away, back } = ABSENCES[relay];
    makeChange(stage.on(RELAY_HOST), note, `/usr/bin/env ${away}`, away);
    const flaw = (world: World): string | undefined => watchProblem(world) ?? misjudgement(world);
    return {
      components: ['nginx', 'lb-1'],
      causes: ['bad-config'],
      involves: ['nginx', ...WEB_APPS],
      repair: unlessFlawed('Servers that can serve customers stay in the pool, and dead ones leave it', flaw),
      clues: [
        {
          command: `tail -n 2 ${ERROR_LOG}; curl -s -m 10 web-1:8080/`,
          why: 'nginx makes the 502s. See why, and whether a server answers when it is asked directly.',
          finding: 'nginx has no server to send anyone to, though the servers answer',
          hint: 'The servers get almost no requests. What does the load balancer say about them?',
          sources: [ERROR_LOG, POOL_FILE, 'nginx-config'],
          line: /no live upstreams|8080 down;/,
        },
        {
          command: `journalctl -u pool-watch -n 5; cat ${WATCH_CONFIG}`,
          why: 'Three servers do not break in the same second. See who took them out, and for what.',
          finding: 'All three failed their check of /health/full at once',
          hint: 'What decides which servers are in the pool, and what has it logged?',
          sources: ['journal', 'units', '/var/log/syslog'],
          line: /is DOWN: GET \/health\/full/,
        },
        {
          command: 'curl -s -m 30 web-1:8080/health/full',
          why: 'Ask what the check asks, with more patience.',
          finding: 'That page fails for want of the mail relay, which no customer waits for',
          hint: 'Ask a server for the same page as the check does. Do customers need all that it tests?',
          sources: ['http'],
          line: /"mail_relay":"smtp/,
        },
      ],
      fixHint:
        'Keep the checks, but do not let something that all servers share, and no customer needs, empty the pool.',
      fix: [
        {
          command: `${editWatch('s|^path = .*|path = /health|; s|= drop$|= keep|')} && sleep 10`,
          why: 'Check only what customers need. And if every server fails at once, doubt the check and keep them all.',
        },
      ],
      moves: [
        { kind: 'fix', command: editWatch('s|= drop$|= keep|') },
        { kind: 'fix', command: editWatch('s|/health/full|/health|') },
        { kind: 'stopgap', command: on(RELAY_HOST, `sudo ${back}`) },
        {
          kind: 'stopgap',
          command: `sudo systemctl stop pool-watch; sudo sed -i 's/ down;/;/' ${POOL_FILE} && ${RELOAD}`,
        },
        { kind: 'useless', command: editWatch('s|^fall = .*|fall = 9999|') },
        { kind: 'useless', command: editWatch('s|^timeout_ms = .*|timeout_ms = 10000|') },
        { kind: 'useless', command: restartApps },
      ],
      chain: [
        'A month ago the health check was pointed at a page that tests everything, the mail relay included.',
        'The relay was taken away for planned work, which customers would not have noticed.',
        'All three servers failed the check together and were taken out. nginx answered everyone with a 502.',
      ],
      lesson:
        'A health check makes all that it tests a hard dependency. Taking a server out helps only if the others are better off, which is never so when the fault is shared. Check what belongs to the server, alert on the rest, and let the load balancer fail open when every server fails at once.',
    };
  },
});
