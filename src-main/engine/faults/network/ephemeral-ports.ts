import { DAY, HOUR } from '../../text/time.ts';
import { PORT_RANGE, seriesOn, TW_REUSE } from '../../world/network/churn.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addRunbook } from '../props/install.ts';
import { ERROR_LOG } from '../props/paths.ts';
import { rehearsal, servesWithBootSettings } from '../props/rehearsal.ts';
import { editSite, restartApps } from '../props/web-tier.ts';

const HARDENING = '/etc/sysctl.d/70-hardening.conf';
const ADD_POOL = String.raw`s|^upstream shop {|&\n    keepalive 32;|`;
const KEEP_OPEN = String.raw`s|^\( *\)proxy_pass .*|&\n\1proxy_http_version 1.1;\n\1proxy_set_header Connection "";|`;

const RUNBOOK = `# Before and during a sale

The servers have been load-tested, one by one, to five times a usual morning.

- 502s mean that the app is overloaded. Restart it, or give it more workers.
- If there are many sockets in TIME_WAIT, lower net.ipv4.tcp_fin_timeout.
`;

const isStarved = (world: World): boolean => seriesOn(firstHost(world)).some(({ starvedShare }) => starvedShare > 0);

export const ephemeralPorts = defineFault({
  name: 'ephemeral_ports',
  fleet: 'web-tier',
  params: NO_PARAMS,
  prepare(stage) {
    const first = stage.dice.between(50, 60) * 1000;
    const days = stage.dice.between(40, 90);
    stage.files.write(
      HARDENING,
      `# Audit finding 12: outgoing connections are to use a known range of ports.\n${PORT_RANGE} = ${first} ${first + 1999}\n`,
    );
    stage.sh(`touch -d '${days} days ago' ${HARDENING}; sysctl -q --system`);
    noteChange(stage, 'sysctl: settings from the audit', days * DAY);
    addRunbook(stage, 'sale', RUNBOOK);
  },
  inject(stage) {
    const { world, dice } = stage;
    world.surge = { times: 2.8 + 0.4 * dice.fraction(), until: world.now + 12 * HOUR };
    noteChange(stage, 'the spring sale is on, and its mail has gone out');
    stage.passUntil('the ports run out', () => isStarved(world));
    return {
      components: ['nginx', 'lb-1'],
      causes: ['limit', 'bad-config'],
      involves: ['nginx'],
      repair: {
        goal: "lb-1 can carry the sale's traffic to the servers, and could after a reboot",
        isDone: (now) => !isStarved(now) && servesWithBootSettings(rehearsal(now)),
        shortfall: (now) => (isStarved(now) ? 'no' : 'with the settings on disk, it would run out again'),
      },
      clues: [
        {
          command: `tail -n 2 ${ERROR_LOG}`,
          why: 'The servers are busy but well, so the 502s are made by nginx. Read its reason to the end.',
          finding: 'nginx cannot even begin to connect: "Cannot assign requested address"',
          hint: 'The servers report no errors. Who makes the 502s, and what reason does it give?',
          sources: [ERROR_LOG, 'http'],
          line: /Cannot assign requested address/,
        },
        {
          command: "ss -Htn state time-wait | awk '{ print $4 }' | sort | uniq -c; ss -s",
          why: 'The address that it cannot get is its own end of the connection. Count what holds those.',
          finding: 'About 2,000 closed connections to each server wait out their minute in TIME-WAIT',
          hint: 'Each connection needs a port at this end too. How many sockets does lb-1 have, and in which state?',
          sources: ['sockets'],
          line: /timewait \d{4}|TIME.WAIT|\d{4} 10\.0\.2\.1\d:8080/,
        },
        {
          command: `sysctl ${PORT_RANGE}; grep -r . /etc/sysctl.d`,
          why: 'The count stops at the same round number for each server. That is a limit.',
          finding: 'lb-1 may use only 2,000 local ports, which allows 33 new connections a second to each server',
          hint: 'From which ports may the kernel choose?',
          sources: ['/proc/sys/', HARDENING],
          line: /\b(5\d|60)000\s+\d\d999\b/,
        },
      ],
      fixHint: 'Have nginx keep its connections to the servers, or give it more ports in a way that outlasts a reboot.',
      fix: [
        {
          command: editSite(`${ADD_POOL}; ${KEEP_OPEN}`),
          why: "Reuse connections, and the audit's range can stay. It takes all three lines: a pool, HTTP/1.1 and no Connection: close.",
        },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i 's/= .*/= 32768 60999/' ${HARDENING} && sudo sysctl --system` },
        { kind: 'fix', command: `echo ${TW_REUSE} = 1 | sudo tee -a /etc/sysctl.conf && sudo sysctl -p` },
        { kind: 'stopgap', command: `sudo sysctl -w ${PORT_RANGE}='15000 65000'` },
        { kind: 'useless', command: editSite(ADD_POOL) },
        {
          kind: 'useless',
          command: 'echo net.ipv4.tcp_fin_timeout = 5 | sudo tee -a /etc/sysctl.conf; sudo sysctl -p',
        },
        { kind: 'useless', command: `${restartApps}; sudo systemctl restart nginx` },
      ],
      chain: [
        'After an audit, lb-1 was left with 2,000 local ports. That was enough for a usual day.',
        'nginx opens a new connection for each request, and each holds its port for a minute after it closes.',
        'The sale tripled the traffic. Beyond 100 requests a second, nginx found no free port and answered 502.',
      ],
      lesson:
        'Without reuse, a client can open only its number of local ports, divided by 60, connections a second to one address and port: about 470 on a stock Linux. No graph of processor or memory shows that ceiling, and tcp_fin_timeout does not move it. Keep connections open, and load-test through the load balancer.',
    };
  },
});
