import { z } from 'zod';
import { RESOLVED_CONFIG } from '../../services/resolved.ts';
import { HOUR, MINUTE } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { STUB_ADDRESS } from '../../world/network/names.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addRunbook, installDaemon, installProgram } from '../props/install.ts';
import { on } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { appOn, onEach, restartApps, STORES, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';
import { FOLLOWS_DNS, PIN_ADDRESSES, UNPIN } from './names.ts';

/** systemd-resolved keeps nothing for longer, whatever its TTL. */
const LONGEST_KEPT_MS = 2 * HOUR;

const RUNBOOK = `# Moving a service to a new address

1. Bring the new address up beside the old one.
2. Change the record, and set its TTL to 300.
3. Wait for five minutes, check with dig from lb-1, and release the old address.

If a server has not noticed, restart the app there.
`;

export const dnsCached = defineFault({
  name: 'dns_cached',
  fleet: 'web-tier',
  params: z.strictObject({ service: z.enum(['postgres', 'redis']) }),
  prepare(stage) {
    addRunbook(stage, 'moving-a-service', RUNBOOK);
    for (const there of WEB_HOSTS.map((host) => stage.on(host))) {
      there.files.write(RESOLVED_CONFIG, `[Resolve]\nDNS=${stage.world.fleet.dns.server}\nDomains=internal\n`);
      installProgram(there, '/usr/bin/resolvectl', 'resolvectl');
      installDaemon(there, 'systemd-resolved', 'Network Name Resolution', '/usr/lib/systemd/systemd-resolved');
      there.files.write('/etc/resolv.conf', `nameserver ${STUB_ADDRESS}\nsearch internal\n`);
    }
  },
  inject(stage, { service }) {
    const { world, dice } = stage;
    const { name, needs } = STORES[service];
    const { server, records } = world.fleet.dns;
    const old = `10.0.2.${dice.between(40, 60)}`;
    const lucky = dice.pick(WEB_HOSTS);
    const stale = WEB_HOSTS.filter((host) => host !== lucky);
    const [first = lucky] = stale;
    const changedAgoMs = dice.between(6 * MINUTE, 9 * MINUTE);
    noteChange(stage, `dns: ${name} is now ${records.get(name)} (was ${old}), TTL 300 (was 86400)`, changedAgoMs);
    noteChange(stage, `network: released ${old}, dig shows that nothing points there`);
    for (const host of stale) {
      const expiresAt = world.now + LONGEST_KEPT_MS - changedAgoMs - dice.between(MINUTE, 25 * MINUTE);
      stage.on(host).host.stub?.cache.set(name, { address: old, expiresAt });
    }
    return {
      components: [appOn(first), ...WEB_APPS, ...stale, service],
      causes: ['dns'],
      involves: WEB_APPS,
      repair: FOLLOWS_DNS,
      clues: [
        serversComplain(`${stale.join(' and ')} cannot reach ${name}`, /No route to host|timed out/),
        {
          command: `tail -n 3 ${CHANGE_LOG}`,
          why: 'The store itself is well, and one server reaches it. See what changed between them.',
          finding: `${name} was given a new address, and the old one was released minutes later`,
          hint: 'What has changed today about the name that they cannot reach?',
          sources: [CHANGE_LOG],
          line: /was 86400|released 10/,
        },
        {
          command: on(first, `dig +noall +answer ${name}; dig +noall +answer @${server} ${name}`),
          why: 'Ask from where it fails: once as the app does, and once at the name server itself.',
          finding: `The resolver on ${first} still answers ${old}, and will for over an hour`,
          hint: 'The name is right when you look it up here. Is it right on a server that fails?',
          sources: ['dns', 'http', 'path'],
          line: new RegExp(String.raw`(?:^|\tA\t|: |\(|Trying |address )${old.replaceAll('.', '\\.')}\b`, 'm'),
        },
      ],
      fixHint: 'The record is right already. Make the caching resolver on each server forget the old answer.',
      fix: [
        {
          command: onEach(WEB_HOSTS, `sudo resolvectl flush-caches; getent hosts ${name}`),
          why: 'Empty the cache on every server, and see that each now gets the new address.',
        },
        UNPIN,
      ],
      moves: [
        { kind: 'fix', command: onEach(stale, 'sudo systemctl restart systemd-resolved') },
        { kind: 'stopgap', command: PIN_ADDRESSES },
        { kind: 'useless', command: restartApps },
        { kind: 'useless', command: on(first, 'sudo resolvectl flush-caches') },
        { kind: 'harmful', command: on('db-1', 'redis-cli -a example-only flushall') },
      ],
      chain: [
        `The record of ${name} was changed, and its TTL lowered from a day in the same step.`,
        `${stale.join(' and ')} had cached the old answer under the old TTL. The entry on ${lucky} happened to run out.`,
        `The old address was released. ${needs} failed on the servers that still called it.`,
      ],
      lesson:
        'A cache obeys the TTL that came with its answer, not the one that the record has now. Lower the TTL one whole old TTL before a move, and release an address only when it has stopped getting traffic. Check a name from the machine that fails, through its own resolver: the name server is nearly always right.',
    };
  },
});
