import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyboard } from '#engine/testing/keyboard.ts';
import { sandbox, sh } from '#engine/testing/sandbox.ts';
import { NETWORK_COMMANDS } from './index.ts';

describe('the tools agree about a port', () => {
  const verdicts = (box: ReturnType<typeof sandbox>, port: number) =>
    [
      `ss -Hltn 'sport = :${port}' | grep -q .`,
      `netstat -ltn | grep -q ':${port} '`,
      `curl -s localhost:${port}`,
      `wget -qO- localhost:${port}`,
      `nc -z localhost ${port}`,
      `telnet localhost ${port}`,
      `echo > /dev/tcp/localhost/${port}`,
    ].map((line) => box.sh(line).status === 0);

  it('as a service stops, starts and moves', () => {
    const box = sandbox();
    expect(verdicts(box, 8080)).not.toContain(false);
    expect(box.sh('systemctl stop app; systemctl is-active app').stdout).toBe('inactive\n');
    expect(verdicts(box, 8080)).not.toContain(true);
    expect(box.sh('ss -tn').stdout).not.toMatch(/:5432|:6379/);
    box.sh("sed -i 's/8080/8081/' /etc/app.conf; systemctl start app");
    expect(verdicts(box, 8080)).not.toContain(true);
    expect(verdicts(box, 8081)).not.toContain(false);
    const pid = box.sh('systemctl show -p MainPID --value app').stdout.trim();
    expect(box.sh('ss -ltnp sport = :8081').stdout).toContain(`("app",pid=${pid},`);
    expect(box.sh('netstat -ltnp').stdout).toContain(` ${pid}/app`);
    expect(box.sh('curl -fsS localhost')).toMatchObject({
      status: 22,
      stderr: 'curl: (22) The requested URL returned error: 502\n',
    });
  });

  it('with a time-out for DROP, and a refusal for REJECT or a closed port', () => {
    const { sh, world } = sandbox();
    sh('iptables -I INPUT -p tcp --dport 8080 -j DROP; iptables -I INPUT -p tcp --dport 80 -j REJECT');
    const before = world.now;
    expect(sh('curl -sS --connect-timeout 2 localhost:8080').stderr).toBe(
      'curl: (28) Failed to connect to localhost port 8080 after 2000 ms: Timeout was reached\n',
    );
    expect(world.now - before).toBe(2000);
    expect(sh('nc -zvw1 127.0.0.1 8080').stderr).toContain('timed out');
    expect(sh('ss -ltn').stdout).toContain(':8080');
    for (const port of [80, 81]) {
      expect(sh(`curl localhost:${port}`).status).toBe(7);
      expect(sh(`nc -zv 127.0.0.1 ${port}`).stderr).toContain('Connection refused');
    }
  });
});

describe('sockets', () => {
  it("name another user's process only to root", () => {
    const { type } = keyboard();
    expect(type('ss -ltnp')).not.toContain('users:');
    expect(type('netstat -ltnp')).toContain('you would have to be root');
    expect(type('sudo ss -ltnp')).toContain('users:(("nginx"');
  });

  it.each([
    ["-tn state established '( dport = :5432 or dport = :redis )'", 9],
    ['-ltn not sport \\> :443', 3],
    ['-tn state listening src 127.0.0.1', 2],
    ['-tn dst 10.0.0.0/24 sport = :ssh', 1],
    ['-lun', 0],
  ])('are filtered by ss %s', (words, count) => {
    expect(sh(`ss -H ${words} | wc -l`)).toMatchObject({ stdout: `${count}\n`, stderr: '' });
  });

  it('take an HTTP request from nc, and nothing else', () => {
    expect(sh("printf 'GET /health HTTP/1.0\\r\\n\\r\\n' | nc localhost 80").stdout).toMatch(
      /^HTTP\/1.1 200 OK\r\n.*"status":"ok"/s,
    );
    expect(sh('nc localhost 22').stdout).toMatch(/^SSH-2.0-/);
    expect(sh('echo PING | nc localhost 6379')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not simulated'),
    });
  });

  it('can all be scanned within the work limit', () => {
    expect(sh('nc -zv localhost 1-65535 2>&1 | grep -c succeeded').stdout).toBe('6\n');
  });
});

describe('names', () => {
  it('in /etc/hosts reach getent and curl, but not dig', () => {
    const { sh } = sandbox();
    sh("echo '127.0.0.1 shop.example.com' >> /etc/hosts");
    expect(sh('getent hosts shop.example.com').stdout).toMatch(/^127\.0\.0\.1 +shop\.example\.com\n$/);
    expect(sh("curl -so /dev/null -w '%{remote_ip}' shop.example.com").stdout).toBe('127.0.0.1');
    expect(sh('dig +noall +answer shop.example.com').stdout).toBe('shop.example.com.\t300\tIN\tA\t10.0.1.10\n');
  });

  it.each([
    ['dig +short sre-lab', ''],
    ['dig +short +search sre-lab', '10.0.1.10\n'],
    ['dig +short shop.example.com AAAA', ''],
    ['dig +short -x 10.0.1.10', 'shop.example.com.\nsre-lab.internal.\n'],
    ['host sre-lab', 'sre-lab.internal has address 10.0.1.10\n'],
    ['host gone.example', 'Host gone.example not found: 3(NXDOMAIN)\n'],
    ['nslookup shop.example.com | tail -n 2', 'Address: 10.0.1.10\n\n'],
    ['getent passwd 0 nobody-at-all | cut -d: -f1', 'root\n'],
    ['getent hosts | cut -d" " -f1', '127.0.0.1\n10.0.1.10\n'],
  ])('%s', (line, stdout) => {
    expect(sh(line).stdout).toBe(stdout);
  });

  it('fail everywhere without a name server', () => {
    const { sh } = sandbox();
    sh('iptables -A OUTPUT -p udp --dport 53 -j DROP');
    expect(sh('dig +short shop.example.com')).toMatchObject({
      status: 9,
      stdout: expect.stringContaining('10.0.0.2#53: timed out'),
    });
    expect(sh('curl shop.example.com').status).toBe(6);
    expect(sh('ping -c1 shop.example.com').stderr).toContain('Temporary failure in name resolution');
  });
});

describe('ping and routes', () => {
  it('runs until Ctrl-C and then sums up', () => {
    const { type, wait, signal } = keyboard();
    expect(type('ping 10.0.1.1')).toContain('icmp_seq=1 ttl=64');
    expect(wait(2500)).toContain('icmp_seq=3');
    expect(signal('INT')).toContain('3 packets transmitted, 3 received, 0% packet loss, time 2000ms');
  });

  it('loses what the firewall drops', () => {
    expect(sh('iptables -I INPUT -p icmp -j DROP; ping -c2 -W1 localhost')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('100% packet loss'),
    });
  });

  it('goes through the gateway that ip names', () => {
    expect(sh('ip route get 10.0.0.2').stdout).toContain('via 10.0.1.1 dev eth0 src 10.0.1.10');
    expect(sh('traceroute -n 10.0.0.2').stdout).toMatch(/\n 1 {2}10\.0\.1\.1 .*\n 2 {2}10\.0\.0\.2 /);
    expect(sh('ip link set eth0 down')).toMatchObject({ status: 2, stderr: 'ip: ip link set is not simulated\n' });
  });
});

it('no command line crashes a tool', async () => {
  const { sh } = sandbox();
  const values = [
    '',
    '0',
    '1',
    '-1',
    '1.5',
    '99999999999',
    'localhost',
    '10.0.1.77',
    ':',
    '(',
    '/',
    '@',
    '+',
    'INPUT',
    'constructor',
    '1-3',
  ];
  for (const { name, options } of NETWORK_COMMANDS) {
    const flags = Object.values(options).map((option) => option.flags.split(' ')[0]);
    const words = fc.array(fc.constantFrom(...values, ...flags), { maxLength: 5 });
    await fc.assert(
      fc.property(words, (line) => {
        const { stdout, stderr } = sh(`cd /tmp; timeout 3 ${name} ${line.map((word) => `'${word}'`).join(' ')}`);
        expect(stdout + stderr).not.toMatch(/NaN|undefined|Infinity/);
        // ssh hands its last words to a shell.
        if (name !== 'ssh') expect(stderr).not.toContain('command not found');
      }),
      { seed: 1, numRuns: 60 },
    );
  }
});
