import { describe, expect, it } from 'vitest';
import { start } from '../../testing/drills.ts';
import { sandbox, sh } from '../../testing/sandbox.ts';

describe('a missing mount', () => {
  it('is shown by findmnt --verify, mount -av and lsblk until fstab is mended', () => {
    const { run } = start('mount_missing');
    expect(run('findmnt --verify')).toMatchObject({
      status: 1,
      output: expect.stringMatching(/^\/var\/lib\/postgresql\n +\[E\] unreachable on boot required source: UUID=/),
    });
    expect(run('sudo mount -av').output).toContain('/var/lib/postgresql      : ignored\n');
    expect(run('lsblk -no NAME,LABEL,MOUNTPOINT /dev/sdd').output).toMatch(/^sdd *\n└─sdd1 pgdata *\n$/);
    run("sudo sed -i 's/^UUID=[^ ]*/LABEL=pgdata/' /etc/fstab");
    expect(run('findmnt --verify').output).toBe('Success, no errors or warnings detected\n');
    expect(run('sudo mount -av').output).toMatch(/tmp +: already mounted\n.*postgresql +: successfully mounted\n$/);
    expect(run('lsblk -no MOUNTPOINT /dev/sdd1').output).toBe('/var/lib/postgresql\n');
    expect(run('sudo systemctl start postgresql@15-main; pg_isready').status).toBe(0);
  });
});

it('getent gives what a stale cache holds, under the name that was asked for', () => {
  const { run } = start('moving_day');
  const [, stale] = /db\.internal: (\S+)/.exec(run('ssh web-1 resolvectl query db.internal').output);
  expect(run('dig +short db.internal').output).not.toContain(stale);
  expect(run('ssh web-1 getent hosts db.internal').output).toBe(`${stale.padEnd(15)} db.internal\n`);
  expect(run('ssh web-1 getent ahostsv4 db').output).toContain('STREAM db.internal\n');
});

it('an app whose workers all wait for the database leaves the processors idle', () => {
  const { run } = start('pool_leak');
  const { output } = run('for i in 1 2 3; do incident status; sleep 2; done');
  expect(output).toMatch(/^app-\d +degraded .* 100%$/m);
  const loads = [...output.matchAll(/^web-\d +(\d+)%/gm)].map(([, percent]) => Number(percent));
  expect(loads).toHaveLength(9);
  expect(Math.max(...loads)).toBeLessThan(30);
});

it('nginx logs running out of ports as critical', () => {
  const { output } = start('ephemeral_ports').run('sudo tail -n 1 /var/log/nginx/error.log');
  expect(output).toMatch(/\[crit\] .*\(99: Cannot assign/);
});

it('mail lists and prints a mailbox, and the log of a scan reads as sshd writes it', () => {
  const { run } = start('knocking_on_every_door');
  expect(run('mail -H').output.split('\n')[1]).toMatch(/^ N +2 office@example.com .* Fire drill$/);
  expect(run('mail -p | cmp - /var/mail/user').status).toBe(0);
  expect(run('mail').output).toContain('"mail -p" prints the messages');
  expect(run('sudo mail').output).toBe('No mail for root\n');
  expect(run('grep -m1 -A1 Invalid /var/log/auth.log').output).toMatch(
    /: Invalid user (.*)\n.*: Failed password for invalid user \1 ssh2\n$/,
  );
  expect(run('lastlog -u user').output).toMatch(/^user +pts\/0 +10\.0\.0\.9 +Mon Mar 30 .* \+0000 2026$/m);
  expect(run('lastlog').output).toMatch(/^redis +\*\*Never logged in\*\*$/m);
  expect(run('who -a').output).toMatch(/system boot.*\nuser +pts\/0 .* \d+ \(10\.0\.0\.9\)\n$/);
});

describe('sshd', () => {
  it('prints its settings over the defaults', () => {
    expect(sh("sshd -T | grep -E '^(usepam|permitrootlogin|usedns) '").stdout).toBe(
      'usepam yes\npermitrootlogin without-password\nusedns no\n',
    );
  });

  it.each([
    ['PasswordAuthentcation no', 'Bad configuration option: PasswordAuthentcation'],
    ['PubkeyAuthentication maybe', 'unsupported option "maybe"'],
    ['Port 70000', 'Badly formatted port number'],
  ])('-t refuses "%s", and so does the server', (line, complaint) => {
    const { sh } = sandbox();
    expect(sh('echo AllowUsers user >> /etc/ssh/sshd_config; sshd -t && systemctl restart ssh').status).toBe(0);
    expect(sh(`echo ${line} >> /etc/ssh/sshd_config; sshd -t`)).toMatchObject({
      status: 255,
      stderr: expect.stringContaining(`line 8: ${complaint}`),
    });
    expect(sh('systemctl restart ssh').status).not.toBe(0);
  });
});

it('systemd-analyze verify reads drop-ins before they are loaded', () => {
  const { sh } = sandbox();
  const withDropIn = (text) =>
    sh(`mkdir -p /etc/systemd/system/app.service.d; printf '[Service]\n${text}\n' > /etc/systemd/system/app.service.d/a.conf
      systemd-analyze verify app.service`);
  expect(withDropIn('MemoryMax=1G')).toMatchObject({ status: 0, stderr: '' });
  expect(withDropIn('MemroyMax=1G')).toMatchObject({ status: 0, stderr: expect.stringContaining("'MemroyMax'") });
  expect(withDropIn('ExecStart=/usr/bin/sleep 9').stderr).toContain('more than one ExecStart=');
  expect(withDropIn('ExecStart=\nExecStart=/nowhere')).toMatchObject({
    status: 1,
    stderr: 'app.service: Command /nowhere is not executable: No such file or directory\n',
  });
});

it('makes secrets that differ from each other, and not from run to run', () => {
  const script = 'openssl rand -hex 50; openssl rand -hex 50; openssl rand -base64 99 | base64 -d | wc -c; uuidgen';
  const { stdout } = sh(script);
  expect(stdout).toMatch(/^([\da-f]{100})\n(?!\1)[\da-f]{100}\n99\n[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\n$/);
  expect(sh(script).stdout).toBe(stdout);
});

it('getfacl gives the mode as a list', () => {
  expect(sh('cd /tmp; install -d -o app -g adm -m 2751 d; getfacl d').stdout).toBe(
    '# file: d\n# owner: app\n# group: adm\n# flags: -s-\nuser::rwx\ngroup::r-x\nother::--x\n\n',
  );
});

it('default privileges reach new tables, and no old one', () => {
  const { stdout } = sh(`sudo -u postgres psql shop -qAt <<'END'
create table old (id serial primary key);
alter default privileges in schema public grant select, insert on tables to app;
create table young (id serial primary key);
select has_table_privilege('app', 'old', 'insert'), has_table_privilege('app', 'young', 'insert'),
  has_sequence_privilege('app', 'young_id_seq', 'usage');
\\ddp
END`);
  expect(stdout).toBe('f|t|f\npostgres|public|table|app=ar/postgres\n');
});

it('ss and netstat show the attempts that get no answer, until they do', () => {
  const { run } = start('moving_day');
  const [, stale] = /db\.internal: (\S+)/.exec(run('ssh web-1 resolvectl query db.internal').output);
  expect(run('ssh web-1 ss -tn').output).toMatch(new RegExp(`^SYN-SENT .* ${stale}:5432$`, 'm'));
  expect(run('ssh web-1 ss -Htn state established dport = :5432').output).toBe('');
  expect(run('ssh web-1 netstat -tn').output).toMatch(new RegExp(`${stale}:5432 +SYN_SENT`));
  expect(run('ssh web-1 "sudo resolvectl flush-caches; ss -Htn state syn-sent"').output).toBe('');
});

it("a unit's control group has its limits, and counts throttling only while the quota binds", () => {
  const { sh } = sandbox();
  const read = (files) => sh(`cd /sys/fs/cgroup/system.slice/app.service; cat ${files}`).stdout;
  const throttled = () => Number(/nr_throttled (\d+)/.exec(read('cpu.stat'))[1]);
  expect(read('cpu.max memory.max cgroup.procs pids.current')).toBe('max 100000\nmax\n8080\n1\n');
  expect(throttled()).toBe(0);
  expect(sh('find /sys -name cpu.stat').stdout).toContain('/app.service/cpu.stat\n');
  sh('systemctl set-property app CPUQuota=10% MemoryMax=1G TasksMax=40; sleep 20');
  expect(read('cpu.max memory.max pids.max')).toBe('10000 100000\n1073741824\n40\n');
  expect(throttled()).toBe(200);
  sh('systemctl set-property app CPUQuota=300%; sleep 20');
  const settled = throttled();
  sh('sleep 20');
  expect(throttled()).toBe(settled);
  expect(sh('systemctl stop app; ls /sys/fs/cgroup/system.slice').stdout).not.toContain('app');
});
