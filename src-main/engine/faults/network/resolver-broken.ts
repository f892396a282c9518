import { z } from 'zod';
import { STUB_ADDRESS } from '../../world/network/names.ts';
import { defineFault } from '../fault.ts';
import { makeChange } from '../props/changes.ts';
import { APP_LOG } from '../props/paths.ts';
import { on } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { appOn, onEach, restartApps, WEB_APPS, WEB_HOSTS, withEachServer } from '../props/web-tier.ts';
import { FOLLOWS_DNS, PIN_ADDRESSES, UNPIN } from './names.ts';

const RESOLV_CONF = '/etc/resolv.conf';

const MISTAKES = {
  office: { address: '192.168.1.1', which: 'the router of the office in which it was written' },
  stub: { address: STUB_ADDRESS, which: 'a local resolver that these hosts do not run' },
};

export const resolverBroken = defineFault({
  name: 'resolver_broken',
  fleet: 'web-tier',
  params: z.strictObject({ server: z.enum(['office', 'stub']) }),
  inject(stage, { server }) {
    const { address, which } = MISTAKES[server];
    const right = stage.world.fleet.dns.server;
    const spared = stage.dice.pick(WEB_HOSTS);
    const hit = WEB_HOSTS.filter((host) => host !== spared);
    const [first = spared] = hit;
    for (const host of hit) {
      makeChange(
        stage.on(host),
        'base files from the new server template, two hosts first',
        '/usr/bin/tar -C / -xf /tmp/base-files.tar',
        `printf '# From the server template.\\nnameserver ${address}\\nsearch internal\\n' > ${RESOLV_CONF}; systemctl restart app`,
      );
    }
    return {
      components: [appOn(first), ...WEB_APPS, ...hit],
      causes: ['dns', 'bad-config'],
      involves: WEB_APPS,
      repair: FOLLOWS_DNS,
      clues: [
        {
          ...serversComplain(`${hit.join(' and ')} cannot look up any name`, /failure in name resolution/),
          // With every worker waiting, the health route may not answer at all.
          command: withEachServer(`ssh $h "grep 'failed' ${APP_LOG} | tail -n 1"`),
          why: "Read each server's own log. Note which differ.",
        },
        {
          command: on(first, `nc -zv 10.0.2.21 5432; dig +time=1 +tries=1 db.internal`),
          why: 'Try the address without the name, and then the name alone.',
          finding: `Addresses work, but the name server that ${first} asks does not answer`,
          hint: 'Is it the database that cannot be reached, or only its name? Who is asked for that?',
          sources: ['dns'],
          line: /communications error|no servers could be reached|failure in name resolution/,
        },
        {
          command: `cat ${RESOLV_CONF}; ${onEach(WEB_HOSTS, `cat ${RESOLV_CONF}`)}`,
          why: 'Compare with hosts that work.',
          finding: `Their resolv.conf names ${address}, and the others' ${right}`,
          hint: 'Where does a host learn which name server to ask? Compare one that works with one that does not.',
          sources: [RESOLV_CONF],
          line: new RegExp(`nameserver ${address}`),
        },
      ],
      fixHint: 'Give both servers the name server that the working hosts have.',
      fix: [
        {
          command: onEach(hit, `sudo sed -i 's/${address}/${right}/' ${RESOLV_CONF}; getent hosts db.internal`),
          why: 'The C library notices that the file has changed, so nothing needs a restart.',
        },
        UNPIN,
      ],
      moves: [
        {
          kind: 'fix',
          command: hit.map((host) => `${on(host, `sudo tee ${RESOLV_CONF}`)} < ${RESOLV_CONF}`).join('; '),
        },
        { kind: 'stopgap', command: PIN_ADDRESSES },
        { kind: 'useless', command: restartApps },
        { kind: 'useless', command: onEach(hit, `echo nameserver 8.8.8.8 | sudo tee ${RESOLV_CONF}`) },
      ],
      chain: [
        `A new server template came with a resolv.conf that names ${address}, ${which}.`,
        `On ${hit.join(' and ')} every lookup failed, so the app found neither its database nor its cache.`,
        'Workers waited for the lookups until none was left, even for the home page.',
      ],
      lesson:
        'When names fail and addresses work, the network is fine and the resolver is not. Find out which name server the host really asks. An entry in /etc/hosts stops the bleeding, but it wins over DNS for ever after, so take it out again before it causes the next outage.',
    };
  },
});
