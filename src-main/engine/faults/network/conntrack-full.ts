import { z } from 'zod';
import { PROBE_CONFIG } from '../../services/neighbours/port-probe.ts';
import { DAY } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { copyData } from '../../world/copy.ts';
import { CONNTRACK_LINGER, CONNTRACK_MAX } from '../../world/network/churn.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { makeChange, noteChange } from '../props/changes.ts';
import { installDaemon } from '../props/install.ts';
import { rehearsal, servesWithBootSettings } from '../props/rehearsal.ts';
import { on } from '../props/shell-text.ts';
import { WEB_HOSTS } from '../props/web-tier.ts';
import { startsAtBoot } from '../signs.ts';

const TUNING = '/etc/sysctl.d/60-small-vm.conf';
const ENTRIES = 20_000;

const isDropping = (world: World): boolean => (firstHost(world).churn?.droppedShare ?? 0) > 0;

export const conntrackFull = defineFault({
  name: 'conntrack_full',
  fleet: 'web-tier',
  params: z.strictObject({ source: z.enum(['db-2', ...WEB_HOSTS]) }),
  prepare(stage, { source }) {
    stage.files.write(TUNING, `# lb-1 has only 512 MB.\n${CONNTRACK_MAX} = ${ENTRIES}\n`);
    stage.sh(`touch -d '200 days ago' ${TUNING}; sysctl -q --system`);
    noteChange(stage, 'lb-1 resized from 512 MB to 4 GB', stage.dice.between(100 * DAY, 150 * DAY));
    const there = stage.on(source);
    there.files.write(PROBE_CONFIG, '# Read at start.\ntarget = shop.example.com:443\ninterval_ms = 30000\n');
    installDaemon(there, 'port-probe', 'Uptime monitor for the shop', '/usr/local/bin/port-probe');
  },
  inject(stage, { source }) {
    const there = stage.on(source);
    const { address } = there.host;
    const interval = stage.dice.between(2, 3);
    const bootFirewall = copyData(stage.host.firewall);
    const setInterval = (ms: number): string => `sed -i 's/^interval_ms.*/interval_ms = ${ms}/' ${PROBE_CONFIG}`;
    const restart = 'systemctl restart port-probe';
    makeChange(
      there,
      `port-probe: check every ${interval} seconds, to notice outages sooner`,
      `/usr/bin/${restart}`,
      `${setInterval(interval)} && ${restart}`,
    );
    stage.passUntil('the table is full', () => isDropping(stage.world));
    const survivesReboots = (world: World): boolean => {
      const trial = rehearsal(world);
      trial.host.firewall = copyData(bootFirewall);
      if (startsAtBoot(world, source, 'port-probe')) trial.on(source).sh(`${restart}; true`);
      return servesWithBootSettings(trial) && !isDropping(trial.world);
    };
    return {
      components: ['lb-1', 'nginx', source],
      causes: ['limit', 'network', 'overload'],
      involves: ['nginx'],
      repair: {
        goal: 'lb-1 has room for every new connection, and would have after a reboot',
        isDone: (world) => !isDropping(world) && survivesReboots(world),
        shortfall: (world) =>
          isDropping(world) ? 'no' : 'with the settings and units on disk, it would run out again',
      },
      clues: [
        {
          command: `sudo dmesg | tail -n 3; sysctl net.netfilter`,
          why: 'Connections time out before any program sees them, and the host is idle. Ask the kernel.',
          finding: `The kernel's table of tracked connections is full at ${ENTRIES}, and it drops new ones`,
          hint: 'nginx and the servers are idle, yet connecting takes seconds. What lies below nginx, and where does that complain?',
          sources: ['journal', 'dmesg', '/var/log/kern.log', '/var/log/syslog'],
          line: /table full, dropping packet/,
        },
        {
          command: "sudo conntrack -L | cut -d ' ' -f 10 | sort | uniq -c | sort -rn",
          why: 'Before you make more room, see who takes it.',
          finding: `Most entries are closed connections from ${address}, which is ${source}`,
          hint: 'The table can be listed. Whose connections fill it?',
          sources: ['conntrack'],
          line: new RegExp(String.raw`${address.replaceAll('.', '\\.')}\b`),
        },
        {
          command: on(source, `tail -n 1 ${CHANGE_LOG}; cat ${PROBE_CONFIG}`),
          why: 'No access log shows that address, so it connects without asking for anything. See what changed there.',
          finding: `A monitor on ${source} connects every ${interval} milliseconds, where seconds were meant`,
          hint: 'What runs on that host, and what was last changed about it? Mind the unit.',
          sources: [PROBE_CONFIG, 'journal', 'units'],
          line: /interval_ms = \d\b|\d{5} probes/,
        },
      ],
      fixHint: 'Slow the source down, or give the table room in a way that outlasts a reboot. Best do both.',
      fix: [
        {
          command: `sudo sed -i 's/${ENTRIES}/262144/; /^#/d' ${TUNING} && sudo sysctl -p ${TUNING}`,
          why: 'An entry takes about 300 bytes, and the limit dates from a far smaller machine. This ends the drops at once.',
        },
        {
          command: on(source, `sudo ${setInterval(interval * 1000)} && sudo ${restart}`),
          why: 'Give the monitor the interval that was meant.',
        },
      ],
      moves: [
        { kind: 'fix', command: on(source, 'sudo systemctl disable --now port-probe') },
        { kind: 'fix', command: `echo ${CONNTRACK_LINGER} = 15 | sudo tee -a ${TUNING} && sudo sysctl --system` },
        { kind: 'stopgap', command: `sudo sysctl -w ${CONNTRACK_MAX}=262144` },
        { kind: 'stopgap', command: on(source, 'sudo systemctl stop port-probe') },
        { kind: 'stopgap', command: `sudo iptables -I INPUT -s ${address} -p tcp --dport 443 -j DROP` },
        { kind: 'useless', command: 'sudo conntrack -F' },
        { kind: 'useless', command: 'sudo sysctl -w net.core.somaxconn=65535; sudo systemctl restart nginx' },
      ],
      chain: [
        `A monitor on ${source} was set to ${interval} in a field that counts milliseconds, and opened hundreds of connections a second.`,
        `The kernel of lb-1 remembers each for two minutes after it closes, in a table that was capped at ${ENTRIES} long ago.`,
        "Once that was full, it dropped most first packets: the customers', and nginx's own to the servers.",
      ],
      lesson:
        "When new connections time out on an idle host and no program logs a reason, read the kernel's log. The table holds the rate of new connections times how long each is remembered, so a flush buys only seconds. Find who fills it, and graph the count against the limit: nothing else warns you before it is full.",
    };
  },
});
