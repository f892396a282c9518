import { z } from 'zod';
import { strftime } from '../../text/time.ts';
import { listenerAt } from '../../world/network/sockets.ts';
import { hostNamed } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { makeChange } from '../props/changes.ts';
import { on } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { restartApps, STORES, WEB_APPS } from '../props/web-tier.ts';

const PACKAGES = {
  postgres: {
    upgrade: 'postgresql-15:amd64 15.12-0+deb12u2 15.13-0+deb12u1',
    path: '/etc/postgresql/15/main/postgresql.conf',
    key: 'listen_addresses',
    local: "#listen_addresses = 'localhost'",
    everywhere: "listen_addresses = '*'",
    named: "listen_addresses = 'localhost,10.0.2.21'",
  },
  redis: {
    upgrade: 'redis-server:amd64 5:7.0.15-1~deb12u3 5:7.0.15-1~deb12u4',
    path: '/etc/redis/redis.conf',
    key: 'bind',
    local: 'bind 127.0.0.1 -::1',
    everywhere: 'bind 0.0.0.0',
    named: 'bind 127.0.0.1 10.0.2.21',
  },
};

export const loopbackBind = defineFault({
  name: 'loopback_bind',
  fleet: 'web-tier',
  params: z.strictObject({ service: z.enum(['postgres', 'redis']) }),
  inject(stage, { service }) {
    const { upgrade, path, key, local, everywhere, named } = PACKAGES[service];
    const { port, needs } = STORES[service];
    const there = stage.on('db-1');
    const setting = (line: string): string => `sed -i "s/^#\\?${key} .*/${line}/" ${path}`;
    const restart = `systemctl restart ${service}`;
    const stamp = strftime('%F %T', stage.world.now);
    there.files.write(
      '/var/log/dpkg.log',
      `${stamp} upgrade ${upgrade}\n${stamp} conffile ${path} install\n`,
      'append',
    );
    makeChange(
      there,
      `apt: security update of ${service}; checked on the host afterwards, it answers`,
      '/usr/bin/apt-get -y -o Dpkg::Options::=--force-confnew upgrade',
      `cp -p ${path} ${path}.dpkg-old && ${setting(local)} && ${restart}`,
    );
    return {
      components: [service, 'db-1'],
      causes: ['bad-config', 'network'],
      involves: [service, ...WEB_APPS],
      repair: {
        goal: `The web servers can connect to ${service}`,
        isDone(world) {
          const host = hostNamed(world, 'db-1');
          return listenerAt(host, { address: host.address, port }) !== undefined;
        },
      },
      clues: [
        serversComplain(`Every server is refused on port ${port}, though ${service} is up`, /Connection refused/),
        {
          command: on('db-1', 'sudo ss -ltnp'),
          why: 'Refused means that nothing listens at that address. See which address it does listen on.',
          finding: `${service} listens on 127.0.0.1 only`,
          hint: 'It answers on its own host and refuses everyone else. Where exactly does it listen?',
          sources: ['sockets', 'open-files'],
          line: new RegExp(String.raw`(127\.0\.0\.1|localhost):(${port}|${service})`),
        },
        {
          command: on('db-1', `cat /var/log/dpkg.log; sudo diff ${path}.dpkg-old ${path}`),
          why: 'A package was upgraded just before. dpkg keeps the file that it replaces, so see all that was lost.',
          finding: `The upgrade put back the package's own ${key}`,
          hint: 'Which setting chooses the address, and what was it before this morning?',
          sources: [path],
          line: new RegExp(local),
        },
      ],
      fixHint: `Make ${service} listen on the host's own address again. It reads that setting only when it starts.`,
      fix: [
        {
          command: on('db-1', `sudo ${setting(everywhere)} && sudo ${restart} && sleep 5`),
          why: 'Listen on every address, as before. The firewall still lets in only our own network.',
        },
      ],
      moves: [
        { kind: 'fix', command: on('db-1', `sudo ${setting(named)} && sudo ${restart}`) },
        { kind: 'fix', command: on('db-1', `sudo cp ${path}.dpkg-old ${path} && sudo ${restart}`) },
        { kind: 'useless', command: on('db-1', `sudo ${setting(everywhere)}; sudo systemctl reload ${service}`) },
        { kind: 'useless', command: restartApps },
        { kind: 'harmful', command: on('db-1', `sudo iptables -I INPUT -p tcp --dport ${port} -j ACCEPT`) },
      ],
      chain: [
        `An upgrade was told to prefer the package's settings, in which ${service} listens on the loopback address only.`,
        'Whoever ran it tested from the same host, and so does the probe behind the panel. Both got an answer.',
        `The kernel refused every connection from the web servers. ${needs} failed on all three.`,
      ],
      lesson:
        'A test from the same host proves little: test from where the callers are. A refusal that comes at once is rarely the firewall, so look at the address in the list of listening sockets before you open anything. After an upgrade, compare each settings file with the copy that the package manager left beside it.',
    };
  },
});
