import { describe, expect, it } from 'vitest';
import { start } from '../../../testing/drills.ts';
import { keyboard } from '../../../testing/keyboard.ts';
import { fleetNamed, sandbox } from '../../../testing/sandbox.ts';
import { attachmentAt } from '../../../world/network/links.ts';

const fleet = fleetNamed('three-dc');
const sh = (script) => sandbox(1, fleet).sh(script);

describe('a remote command', () => {
  it('has our input, and gives its output and status', () => {
    expect(sh('echo hi | ssh user@dc2_server_a "cat; id -un; hostname; echo oh >&2; exit 3"')).toEqual({
      stdout: 'hi\nuser\ndc2_server_a\n',
      stderr: 'oh\n',
      status: 3,
    });
    expect(sh('ssh dc3_router -l user -n yes | head -1; echo no | ssh -n dc3_router cat').stdout).toBe('y\n');
  });

  // Hosts that come from one image give a file the same inode number.
  it.each([
    ['ssh dc3_router diff -q - /etc/passwd < /etc/passwd', 'Files - and /etc/passwd differ\n'],
    ['ssh dc3_router "cmp -s - /etc/passwd; echo \\$?" < /etc/passwd', '1\n'],
    ['ssh dc3_router readlink /proc/self/fd/0 < /etc/passwd | grep -c passwd', '0\n'],
  ])('does not take a file of ours for its own: %s', (line, stdout) => {
    expect(sh(`echo '# ours' >> /etc/passwd; ${line}`)).toMatchObject({ stdout, stderr: '' });
  });

  it('is logged on the far side, as coming from the jump host', () => {
    expect(sh('ssh -J dc3_router dc2_router tail -2 /var/log/auth.log').stdout).toContain(
      'Accepted publickey for root from 10.3.0.1 ',
    );
  });

  it.each([
    ['ssh nowhere', 'ssh: Could not resolve hostname nowhere: Name or service not known'],
    ['ssh 10.9.0.1', 'ssh: connect to host 10.9.0.1 port 22: No route to host'],
    ['ssh -p 23 -o ConnectTimeout=2 dc2_router', 'ssh: connect to host dc2_router port 23: Connection timed out'],
    [
      'ssh dc2_router systemctl stop sshd; ssh dc2_router',
      'ssh: connect to host dc2_router port 22: Connection refused',
    ],
    ['runuser -u user ssh root@dc2_router', 'root@dc2_router: Permission denied (publickey,password).'],
    ['ssh dc2_router ip link set fibre0 down', 'Timeout, server dc2_router not responding.'],
  ])('%s fails', (line, message) => {
    expect(sh(line)).toMatchObject({ status: 255, stderr: `${message}\n` });
  });

  it('freezes while its path is gone, and goes on when it is back', () => {
    const script =
      'date +%s; ssh dc2_router "ip link set fibre0 down; echo late; sleep 10; ip link set fibre0 up; ip route add 10.1.0.0/16 via 172.31.0.1" | (read; date +%s)';
    const [before, after] = sh(script).stdout.split('\n').map(Number);
    expect(after - before).toBeOneOf([10, 11, 12]);
  });

  it('ends with its client, unless it was left behind with nohup', () => {
    const script =
      'timeout 2 ssh dc2_router sleep 100; ssh dc2_router "nohup sleep 200 >/dev/null 2>&1 &"; ssh dc2_router pgrep -a sleep';
    expect(sh(script).stdout).toMatch(/^\d+ sleep 200\n$/);
  });
});

describe('a login', () => {
  function loggedIn() {
    const keys = keyboard({ fleet });
    keys.type('ssh dc2_server_a');
    keys.wait(1000);
    return keys;
  }

  it('takes over the prompt and Ctrl-C until exit', () => {
    const { terminal, type, signal } = loggedIn();
    expect(terminal.prompt.text).toContain('user@dc2_server_a');
    type('sleep 100');
    signal('INT');
    expect(type('echo $? $HOSTNAME')).toBe('130 dc2_server_a\n');
    expect(type('exit')).toContain('Connection to dc2_server_a closed.\n');
    expect(terminal.leader.host.name).toBe('dc1_server_a');
  });

  it('is dropped with its path, and the console still works', () => {
    const { world, terminal, type, wait } = loggedIn();
    attachmentAt(world, 'dc1_router', 'fibre0').link.isCut = true;
    expect(wait(2000)).toBe('client_loop: send disconnect: Broken pipe\n');
    expect(type('echo $? $HOSTNAME')).toBe('255 dc1_server_a\n');
    type('console dc2_server_a');
    wait(5000);
    expect(terminal.prompt.text).toContain('user@dc2_server_a');
    expect(type('pgrep -c bash')).toBe('1\n');
  });
});

describe('scp', () => {
  it('copies trees either way', () => {
    const script =
      'mkdir -p a/b; echo hi > a/b/c; scp -r a dc2_router:; scp dc2_router:a/b/c dc3_router:/tmp/d; scp dc3_router:/tmp/d .; cat d';
    expect(sh(script)).toEqual({ stdout: 'hi\n', stderr: '', status: 0 });
  });

  it("has the far user's rights", () => {
    expect(sh('scp user@dc2_router:/etc/shadow /tmp')).toMatchObject({
      status: 1,
      stderr: 'scp: open "/etc/shadow": Permission denied\n',
    });
  });

  it('takes as long as the narrowest link needs', () => {
    const shape = 'systemctl stop patroni; sleep 6; tc qdisc add dev eth0 root tbf rate 8mbit burst 1mb latency 50ms';
    expect(sh(`${shape}; truncate -s 20000000 big; SECONDS=0; scp big dc2_router:; echo $SECONDS`).stdout).toBe('20\n');
  });
});

it('what is typed after a login is still the steps of the drill', () => {
  const { run, finish } = start('first_page');
  expect(run('ssh sre-lab', 'ssh sre-lab tail -1 /etc/hostname; false')).toMatchObject({
    output: 'sre-lab\n',
    status: 1,
  });
  run('sudo systemctl start app nginx', 'exit', 'sleep 10');
  expect(finish().outcome).toBe('solved');
});
