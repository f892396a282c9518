import { SECOND } from '../../text/time.ts';
import { logKernel } from '../../world/journal.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { APP_LOG } from '../props/paths.ts';
import { on } from '../props/shell-text.ts';
import { appOn, editSite, WEB_HOSTS, withEachServer } from '../props/web-tier.ts';
import { isInPool } from './pool.ts';

export const lossyLink = defineFault({
  name: 'lossy_link',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const name = dice.pick(WEB_HOSTS);
    const { host } = stage.on(name);
    const loss = 0.19 + 0.03 * dice.fraction();
    noteChange(
      stage,
      `datacenter: new power strip in rack ${dice.between(3, 19)}, no work on our machines`,
      400 * SECOND,
    );
    for (const state of ['Down', 'Up 1000 Mbps Full Duplex, Flow Control: RX'])
      logKernel(world, host, 'info', `igb 0000:03:00.0 eth0: igb: eth0 NIC Link is ${state}`);
    host.badCable = { loss, since: world.now };
    return {
      components: [name, appOn(name)],
      causes: ['network'],
      involves: [appOn(name), 'nginx'],
      expectsEscalation: true,
      repair: {
        goal: 'No customer is sent over a path that loses packets',
        isDone: (now) => !isInPool(now, name),
        writesOff: [appOn(name)],
      },
      clues: [
        {
          command: withEachServer("curl -s -m 20 -w '%{time_total}s\\n' $h:8080/health"),
          why: 'Most requests are fast and some are very slow. Time each server by itself.',
          finding: `${name} is slow, and times out on a cache that the others reach`,
          hint: 'Is it every request that is slow, or every request to one server?',
          sources: ['http', APP_LOG],
          line: /6379: timed out/,
        },
        {
          command: withEachServer('ping -q -c 30 -i 0.1 -W 1 $h | grep loss'),
          why: 'It is slow towards everything, and has processor time to spare. One ping proves nothing, so send many.',
          finding: `About a third of the pings to ${name} get no answer`,
          hint: 'That server is idle, and slow even for a page that needs nothing. How good is the way to it?',
          sources: ['path'],
          line: /[1-9][\d.]*% packet loss|\s[1-9]\d\.\d%/,
        },
        {
          command: on(name, 'sudo ethtool -S eth0; sudo dmesg | tail -n 2'),
          why: "Loss has a place. The card's counters tell a full queue from a damaged signal.",
          finding: 'Its card counts frames with a wrong checksum, since its link flapped: a cable or a port',
          hint: 'What does the network card of that server count?',
          sources: ['links'],
          line: /rx_crc_errors: [1-9]|RX errors [1-9]|mcast\n\s+\d+\s+\d+\s+[1-9]|^eth0\s+\d+\s+\d+\s+[1-9]/m,
        },
      ],
      fixHint: 'No command mends a cable. Two servers can carry the load, so stop sending customers to the third.',
      fix: [
        {
          command: editSite(`s|${name}:8080;|${name}:8080 down; # bad cable, reported|`),
          why: 'Take the server out at the load balancer, with a note of why. The cable is for the datacenter.',
        },
      ],
      moves: [
        { kind: 'fix', command: editSite(`s|${name}:8080;|${name}:8080 backup;|`) },
        { kind: 'stopgap', command: on(name, 'sudo systemctl stop app') },
        { kind: 'useless', command: editSite('s|proxy_read_timeout .*|proxy_read_timeout 60s;|') },
        { kind: 'useless', command: on(name, 'sudo systemctl restart app') },
        { kind: 'useless', command: on('db-1', 'sudo systemctl restart redis') },
      ],
      chain: [
        `Work in the rack damaged the cable of ${name}. The link came back up, but corrupts about one frame in five.`,
        'TCP hid the loss by sending again, at 200 ms or more each time, so the server passed for slow and never for down.',
        'The app gives the cache 250 ms. On that server carts failed, and all else crawled.',
      ],
      lesson:
        "A server that half works does more harm than a dead one, since nothing routes around it. When one host is slow towards everything and busy with nothing, measure loss with many packets and read its card's counters. Drain it at once, and hand the cable to someone who can touch it: longer time-outs only make the queue longer.",
    };
  },
});
