import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseFleet } from '../../fleets/fleet.ts';
import { frameOf } from '../../services/monitoring/health.ts';
import { fleetNamed, resource, sandbox } from '../../testing/sandbox.ts';
import { copyWorld, hostNamed } from '../world.ts';
import { offer } from './bandwidth.ts';
import { connect } from './connect.ts';
import { attachmentAt } from './links.ts';

const DC2_WEB = { address: '10.2.0.11', port: 80 };
const THERE = 'ssh dc1_router ip route replace 10.2.0.0/16 via 172.31.1.2';
const BACK = 'ssh -J dc1_router 172.31.1.2 ip route add 10.1.0.0/16 via 172.31.1.1';
const FETCH = 'curl -s -m 5 -o /dev/null dc2_server_a';

function threeDc({ cut = false } = {}) {
  const box = sandbox(1, fleetNamed('three-dc'));
  attachmentAt(box.world, 'dc1_router', 'fibre0').link.isCut = cut;
  const frame = () => frameOf(box.world, 0);
  const link = (name) => frame().links.find(({ from, to }) => `${from}--${to}` === name);
  /** Offers these flows in every tick from now on. What last got through is in the array. */
  const flood = (...flows) => {
    const got = [];
    box.machine.onTick = () => {
      for (const [index, [from, mbps]] of flows.entries())
        got[index] = offer(box.world, hostNamed(box.world, from), DC2_WEB, mbps);
    };
    box.sh('sleep 30');
    return got;
  };
  return { ...box, frame, link, flood };
}

describe('routes', () => {
  it('join every host to every other, with no alert and no failed request', () => {
    const { world, sh, frame } = threeDc();
    for (const from of world.hosts.values()) {
      for (const to of world.hosts.keys()) expect(connect(world, from, to, 22).host?.name).toBe(to);
    }
    sh('sleep 60');
    expect(frame()).toMatchObject({ alerts: [], health: 1 });
    expect(world.tally.failed).toBe(0);
    expect(connect(world, hostNamed(world, 'dc1_server_a'), 'dc2_server_a', 80).roundTripMs).toBeCloseTo(5.4);
  });

  it('do not fail over when the fibre is cut, and no command mends it', () => {
    const { sh, frame, link } = threeDc({ cut: true });
    expect(sh('ping -c1 dc2_server_a').stdout).toContain('From 172.16.1.1 icmp_seq=1 Destination Host Unreachable');
    expect(sh('ssh dc1_router ip route show 10.2.0.0/16').stdout).toBe(
      '10.2.0.0/16 via 172.31.0.2 dev fibre0 proto static linkdown \n',
    );
    const bounced = sh(
      'ssh dc1_router "ip link set fibre0 down; ip link set fibre0 up; ip link show fibre0; ethtool fibre0; sleep 30"',
    );
    expect(bounced.stdout).toMatch(/<NO-CARRIER,BROADCAST,MULTICAST,UP>.*Link detected: no/s);
    expect(link('dc1_router--dc2_router').status).toBe('down');
    expect(frame().alerts).toContainEqual(expect.objectContaining({ name: 'LinkDown', severity: 'ticket' }));
  });

  it('must be mended in both directions', () => {
    const { sh } = threeDc({ cut: true });
    expect(sh(`${THERE}; ${FETCH}`).status).toBe(28);
    expect(sh(`${BACK}; ${FETCH}`).status).toBe(0);
    expect(sh('traceroute -n dc2_server_a | awk "NR > 1 { print \\$2 }" | xargs').stdout).toBe(
      '172.16.1.5 172.16.1.1 172.31.1.2 10.2.0.11\n',
    );
  });

  it('go by the longest prefix, then the lowest metric', () => {
    const { sh } = threeDc();
    const viaAfter = (route) =>
      sh(`ssh dc1_router "ip route add ${route}; ip route get 10.2.0.11"`).stdout.split(' ')[2];
    expect(viaAfter('10.2.0.0/16 via 172.31.1.2 metric 10')).toBe('172.31.0.2');
    expect(viaAfter('10.2.0.0/24 via 172.31.13.2 metric 20')).toBe('172.31.13.2');
    expect(viaAfter('10.2.0.0/24 via 172.31.1.2 metric 5')).toBe('172.31.1.2');
  });

  it.each([
    ['ssh dc2_router ip route replace 10.2.0.11 via 172.31.0.1', 'Time to live exceeded'],
    ['ssh dc1_router ip route del 10.2.0.0/16', 'From 172.16.1.1 icmp_seq=1 Destination Net Unreachable'],
    ['ssh dc1_router ip route add blackhole 10.2.0.11', '0 received, 100% packet loss'],
    ['ssh dc2_router sysctl net.ipv4.ip_forward=0', '0 received, 100% packet loss'],
    ['ssh dc2_router iptables -A FORWARD -d 10.2.0.11 -j DROP', '0 received, 100% packet loss'],
    ['ssh dc2_router iptables -A FORWARD -s 10.2.0.11 -m conntrack --ctstate NEW -j DROP', '1 received'],
  ])('after %s, ping says %s', (change, said) => {
    expect(threeDc().sh(`${change}; ping -c1 dc2_server_a`).stdout).toContain(said);
  });

  it('can lead through the tunnel once it is up', () => {
    const { sh } = threeDc({ cut: true });
    const route = 'ssh dc1_router ip route replace 10.2.0.0/16 via 172.31.99.2';
    expect(sh(route)).toMatchObject({ status: 2, stderr: 'Error: Nexthop has invalid gateway.\n' });
    sh(`ssh dc1_router ip link set oob_tunnel up; ${route}`);
    expect(sh(`ssh -J dc1_router 172.31.99.2 ip route replace 10.1.0.0/16 via 172.31.99.1; ${FETCH}`).status).toBe(0);
  });

  it('belong to one world', () => {
    const { world, sh } = threeDc();
    const copy = copyWorld(world);
    sh('ip route del default');
    expect(connect(world, hostNamed(world, 'dc1_server_a'), '10.2.0.11', 80)).toBe('unreachable');
    expect(connect(copy, hostNamed(copy, 'dc1_server_a'), '10.2.0.11', 80).host).toBe(hostNamed(copy, 'dc2_server_a'));
  });
});

describe('bandwidth', () => {
  const onBackup = () => {
    const fleet = threeDc({ cut: true });
    fleet.sh(`${THERE}; ${BACK}`);
    return fleet;
  };

  it('is shared in proportion, and overload costs everyone', () => {
    const { sh, flood, link, frame } = onBackup();
    expect(flood(['dc1_server_a', 3000], ['dc1_server_b', 1000])).toEqual([750, 250]);
    expect(link('dc1_router--dc2_switch')).toMatchObject({ status: 'congested', used: 1000, latencyMs: 325 });
    expect(frame().alerts.map(({ name }) => name)).toContain('LinkCongested');
    expect(Number(/([\d.]+)% packet loss/.exec(sh('ping -qc 200 -i 0.2 dc2_server_a').stdout)[1])).toBeCloseTo(
      75,
      -1.3,
    );
    expect(sh('mtr -rn dc2_server_a').stdout).toMatch(/172\.16\.1\.1 +0\.0%.*\n.*172\.31\.1\.2 +[4-9]0\.0%/);
    expect(sh(FETCH).status).toBe(28);
    expect(sh('ssh -o ConnectTimeout=5 dc2_server_a true').status).toBe(255);
  });

  it('slows requests under mild overload', () => {
    const { sh, flood } = onBackup();
    flood(['dc1_server_b', 1250]);
    expect(Number(sh(`${FETCH} -w '%{time_total}'`).stdout)).toBeCloseTo(0.535, 1);
  });

  it('is left for small flows behind a shaper', () => {
    const { sh, flood, link } = onBackup();
    const got = flood(['dc1_server_b', 4000]);
    sh('ssh dc1_router tc qdisc add dev backup1 root tbf rate 100mbit burst 1mb latency 50ms; sleep 6');
    expect(got).toEqual([expect.closeTo(100, 0)]);
    expect(link('dc1_router--dc2_switch')).toMatchObject({ status: 'up', latencyMs: 25 });
    expect(sh(FETCH).status).toBe(0);
    expect(sh('ssh dc1_router tc -s qdisc show dev backup1').stdout).toMatch(
      /^qdisc tbf 8001: root refcnt 2 rate 100Mbit burst 1024Kb lat 50ms \n.*dropped [1-9]/,
    );
    expect(sh(`ssh dc1_router tc qdisc del dev backup1 root; ${FETCH}`).status).toBe(28);
  });
});

it('any sequence of commands leaves the links sound', async () => {
  const pick = fc.constantFrom;
  const line = (...parts) =>
    fc
      .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
      .map((words) => words.join(' '));
  const device = pick('fibre0', 'backup1', 'wan13', 'wan23', 'oob_tunnel', 'lan0', 'uplink0', 'lo');
  const prefix = pick('default', '10.2.0.0/16', '10.1.0.0/16', '10.2.0.11', '10.2.0.1/8', '172.31.0.0/30', '1/99');
  const gateway = pick(
    ...['0.1', '0.2', '1.1', '1.2', '13.1', '13.2', '23.1', '99.2'].map((end) => `172.31.${end}`),
    '172.16.1.2',
  );
  const verb = pick('add', 'replace', 'replace', 'change', 'del');
  const command = fc.oneof(
    line('ip route', verb, prefix, 'via', gateway, pick('', 'metric 5', 'metric')),
    line('ip route', verb, pick('blackhole', 'unreachable', ''), prefix, pick('', 'dev fibre0')),
    line('ip link set', device, pick('up', 'down')),
    line(
      'tc qdisc',
      verb,
      'dev',
      device,
      'root tbf burst 1mb limit 1mb rate',
      pick('0', '1', '5mbit', '999gbit', '-1', '1e999'),
    ),
  );
  const step = line('console', pick('dc1_router', 'dc1_router', 'dc2_router', 'dc2_switch', 'dc3_router'), command);
  const look =
    'ping -c1 -W1 10.2.0.11; traceroute -nI -m 70 10.2.0.11; mtr -rc1 10.2.0.11; console dc1_router "ip r; ip -s l; tc -s qdisc"';
  await fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 14 }), (steps) => {
      const { world, machine, sh, flood, frame } = threeDc();
      flood(['dc1_server_a', 9000], ['dc1_server_b', 7000], ['dc3_server_a', 1500]);
      const offerAll = machine.onTick;
      machine.onTick = () => {
        offerAll();
        const loads = world.network.links.flatMap(({ ends, mbps }) => ends.map(({ flow }) => flow.carried / mbps));
        expect(loads.every((load) => load >= 0 && load <= 1 + 1e-9)).toBe(true);
      };
      const { stdout, stderr, status } = sh(`${steps.join('\n')}\n${look}`);
      expect(stdout + stderr + JSON.stringify(frame().links)).not.toMatch(/NaN|undefined|Infinity|null|brownout:/);
      expect(status).toBe(0);
    }),
    { seed: 1, numRuns: 25 },
  );
}, 60_000);

it.each([
  ['"dc2_router:fibre0"', '"dc2_ruoter:fibre0"', 'there is no host "dc2_ruoter"'],
  ['network: 172.31.1.0', 'network: 172.31.0.0', '172.31.0.1 is taken'],
  ['network: 172.31.1.0', 'network: 172.31.1.1', 'expected the start of a /30'],
  ['{ default: 172.16.1.5 }', '{ default: 172.16.2.5 }', '172.16.2.5 is not at the far end of a link'],
])('a fleet file is refused at the line where %s became %s', (right, wrong, cause) => {
  const source = resource('fleets/three-dc.yaml');
  const line = source.slice(0, source.indexOf(right)).split('\n').length;
  const parse = () => parseFleet('three-dc', (name) => resource(`fleets/${name}`).replace(right, wrong));
  expect(parse).toThrow(`three-dc.yaml:${line}:`);
  expect(parse).toThrow(cause);
});
