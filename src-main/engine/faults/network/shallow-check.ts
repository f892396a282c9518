import { z } from 'zod';
import { WATCH_CONFIG } from '../../services/neighbours/pool-watch.ts';
import type { World } from '../../world/world.ts';
import { defineFault, unlessFlawed } from '../fault.ts';
import { makeChange } from '../props/changes.ts';
import { on } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { appOn, WEB_HOSTS } from '../props/web-tier.ts';
import { editWatch, isInPool, poolAfter, watchPool, watchProblem } from './pool.ts';

const DUMP = '/var/log/app-heap.dump';

const AILMENTS = {
  disk: {
    note: 'app: took a heap dump for the memory ticket',
    sudo: `/usr/bin/gcore -o ${DUMP}`,
    script: `fallocate -l $(( $(df -B1 /var/log | awk 'NR == 2 { print $4 }') + 1000000 )) ${DUMP}`,
    line: /write failed|audit record not written/,
    cause: 'cannot write its audit log, since a heap dump has filled the volume',
    look: 'df -h /var/log; ls -lhS /var/log | head -n 3',
    mend: `sudo rm ${DUMP}`,
  },
  password: {
    note: 'app: pointed at staging to try something, and back again',
    sudo: '/usr/bin/systemctl restart app',
    script: String.raw`sed -i '/^\[database/,/^$/s/^password = .*/password = staging-only/' /etc/app.conf && systemctl restart app`,
    line: /password authentication failed/,
    cause: "cannot log in to the database, since it was left with staging's password",
    look: 'grep password /etc/app.conf',
    mend: 'sudo sed -i s/staging-only/example-only/ /etc/app.conf && sudo systemctl restart app',
  },
};

/** Cuts a server that is in the pool off from the database, in a copy, and sees whether it is taken out. */
function blindness(world: World): string | undefined {
  const victim = WEB_HOSTS.find((host) => isInPool(world, host));
  if (!victim) return 'the pool is empty';
  const pool = poolAfter(world, { [victim]: 'iptables -I OUTPUT -p tcp --dport 5432 -j REJECT' });
  return pool.includes(victim) ? 'the next server to lose its database would stay in the pool' : undefined;
}

export const shallowCheck = defineFault({
  name: 'shallow_check',
  fleet: 'web-tier',
  params: z.strictObject({ ailment: z.enum(['disk', 'password']) }),
  prepare: (stage) => watchPool(stage, '/'),
  inject(stage, { ailment }) {
    const { note, sudo, script, line, cause, look, mend } = AILMENTS[ailment];
    const host = stage.dice.pick(WEB_HOSTS);
    makeChange(stage.on(host), note, sudo, script);
    const flaw = (world: World): string | undefined => watchProblem(world) ?? blindness(world);
    return {
      components: ['nginx', 'lb-1', appOn(host), host],
      causes: ['bad-config', ailment === 'disk' ? 'disk-full' : 'credentials'],
      involves: ['nginx', appOn(host)],
      repair: unlessFlawed('A server that cannot take orders leaves the pool by itself', flaw),
      clues: [
        serversComplain(`${host} knows that it is unwell, and says so at /health`, line),
        {
          command: 'journalctl -u pool-watch -n 5; cat /etc/nginx/conf.d/pool.conf',
          why: 'One bad server should cost nothing. See what the load balancer makes of it.',
          finding: 'The load balancer still counts all three servers as good',
          hint: 'Two servers can carry the load. Why is the third still given any?',
          sources: ['journal', 'units', '/var/log/syslog', '/etc/nginx/', 'nginx-config'],
          line: new RegExp(`3 of 3 servers|server ${host}:8080;`),
        },
        {
          command: `cat ${WATCH_CONFIG}`,
          why: 'Find out what a server must do to pass.',
          finding: 'The check asks for the home page, which needs no database, cache or log',
          hint: 'What exactly does the check ask a server for, and what does it take to answer that?',
          sources: [WATCH_CONFIG, 'journal', 'units'],
          line: /^path = \/$|checking GET \/ /m,
        },
      ],
      fixHint: 'Have the check ask for a page that fails when the server cannot do its work, and restart what runs it.',
      fix: [
        {
          command: `${editWatch('s|^path = .*|path = /health|; s|= drop$|= keep|')} && sleep 10 && journalctl -u pool-watch -n 2`,
          why: 'Ask for /health, which takes the bad server out. Keep them all if all fail, or a shared fault would empty the pool.',
        },
        {
          command: on(host, `${look}; ${mend}`),
          why: 'Now that no customer depends on it, mend the server. It returns to the pool by itself.',
        },
      ],
      moves: [
        { kind: 'fix', command: editWatch('s|^path = .*|path = /api/orders|') },
        { kind: 'stopgap', command: editWatch(`s| ${host}:8080||`) },
        { kind: 'stopgap', command: on(host, mend) },
        { kind: 'useless', command: editWatch('s|^fall = .*|fall = 1|') },
        { kind: 'useless', command: 'sudo systemctl restart nginx' },
      ],
      chain: [
        `${host} ${cause}.`,
        'The health check asks only for the home page, which that server still serves.',
        'It stayed in the pool, and nginx passes a 500 on as it would any answer. One order in three failed.',
      ],
      lesson:
        'When one request in N fails, look for one server in N, and get it out of the pool before you ask what ails it. Then ask why a person had to do that. A health check should fail whenever this server cannot do what customers ask, and the only proof that it does is to break a server on purpose.',
    };
  },
});
