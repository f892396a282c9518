import { describe, expect, test } from 'vitest';
import { sandbox } from '../../testing/sandbox.ts';

function withUnit(service: string, script = '', unit = '') {
  const box = sandbox();
  box.sh(`
cat > /etc/systemd/system/job.service <<'END'
[Unit]
Description=A job
${unit}
[Service]
${service}
[Install]
WantedBy=multi-user.target
END
cat > /usr/local/bin/job.sh <<'END'
#!/bin/bash
${script}
END
chmod +x /usr/local/bin/job.sh`);
  return box;
}

const RUN = 'ExecStart=/usr/local/bin/job.sh';
const LOOP = 'while true; do sleep 1; done';

describe('restart policy', () => {
  test('on-failure brings back a killed service, but not one that was asked to end', () => {
    const { sh } = sandbox();
    expect(sh('pkill -9 -x app; sleep 10; systemctl show app -p NRestarts,ActiveState').stdout).toBe(
      'NRestarts=1\nActiveState=active\n',
    );
    expect(sh('pkill -x app; sleep 10; systemctl is-active app')).toMatchObject({ stdout: 'inactive\n', status: 3 });
  });

  test('a service without one stays failed until it is reset', () => {
    const { sh } = sandbox();
    const status = sh('systemctl kill -s KILL --kill-whom=main postgres; sleep 10; systemctl status postgresql');
    expect(status.stdout).toContain('Active: failed (Result: signal)');
    expect(status.stdout).toContain('Main PID: 5432 (code=killed, signal=KILL)');
    expect(sh('systemctl --failed --no-legend').stdout).toMatch(/^● postgres.service loaded failed failed/);
    expect(sh('systemctl reset-failed; systemctl is-failed postgres').stdout).toBe('inactive\n');
  });

  test('a crash loop reaches the start limit, though its pause is shorter than a tick', () => {
    const { sh } = withUnit(`${RUN}\nRestart=always`, 'exit 3');
    const journal = sh('systemctl start job; sleep 30; journalctl -u job -o cat').stdout;
    expect(journal.match(/Main process exited, code=exited, status=3/g)).toHaveLength(5);
    expect(journal).toContain('Start request repeated too quickly.');
    expect(sh('systemctl is-failed job').status).toBe(0);
  });

  test('restarting by hand too often is refused until reset-failed', () => {
    const { sh } = sandbox();
    expect(sh('for i in 1 2 3 4 5 6; do systemctl restart cron; done').stderr).toContain('attempted too often');
    expect(sh('systemctl reset-failed cron; systemctl start cron; systemctl is-active cron').stdout).toBe('active\n');
  });
});

describe('unit files', () => {
  test('a drop-in counts only after daemon-reload, and MemoryMax then kills the service', () => {
    const { sh } = sandbox();
    sh(`mkdir /etc/systemd/system/app.service.d
      printf '[Service]\\nMemoryMax=100M\\nRestart=no\\n' > /etc/systemd/system/app.service.d/cap.conf`);
    const before = sh('sleep 10; systemctl status app');
    expect(before).toMatchObject({ status: 0, stderr: expect.stringContaining('changed on disk') });
    const after = sh('systemctl daemon-reload; sleep 10; systemctl status app; dmesg');
    expect(after.stderr).toBe('');
    expect(after.stdout).toContain('└─cap.conf');
    expect(after.stdout).toContain('failed (Result: oom-kill)');
    expect(after.stdout).toContain('Memory cgroup out of memory: Killed process 8080 (app)');
    expect(sh('grep oom_kill /proc/vmstat').stdout).toBe('oom_kill 1\n');
  });

  test('enable, disable and mask are links on disk', () => {
    const { sh } = sandbox();
    expect(sh('systemctl disable --now nginx; systemctl is-enabled nginx; systemctl is-active nginx').stdout).toBe(
      'disabled\ninactive\n',
    );
    expect(sh('systemctl -q mask nginx; systemctl start nginx').stderr).toContain('Unit nginx.service is masked.');
    const restored = sh('systemctl unmask nginx; systemctl enable --now nginx; service nginx status');
    expect(restored.stdout).toMatch(/nginx.service; enabled.*\n.*active \(running\)/);
  });

  test('a missing environment file stops the start', () => {
    const { sh } = withUnit(`${RUN}\nEnvironmentFile=/etc/job.env`, LOOP);
    expect(sh('systemctl start job').stderr).toContain('unavailable resources');
  });

  test('what a unit wants starts with it', () => {
    const { sh } = withUnit(RUN, LOOP, 'Wants=redis.service job.service');
    expect(sh('systemctl stop redis; systemctl start job; sleep 4; systemctl is-active redis').stdout).toBe('active\n');
  });
});

describe("a unit of the player's own", () => {
  test('runs its script as its user, with its output in the journal', () => {
    const { sh } = withUnit(
      `Type=oneshot\nUser=app\nEnvironment=WORD=hello\n${RUN}`,
      'sleep 3; echo "$WORD $(whoami)"',
    );
    expect(sh('systemctl start job && journalctl -t job.sh -o cat').stdout).toBe('hello app\n');
  });

  test('is asked to end, and killed if it will not', () => {
    const { sh } = withUnit(`${RUN}\nTimeoutStopSec=5`, `trap 'echo not yet' TERM; ${LOOP}`);
    const { stdout } = sh(
      'systemctl start job; sleep 2; systemctl stop job; journalctl -u job -o cat; pgrep -c job.sh',
    );
    expect(stdout).toMatch(/not yet\n(.*\n)*.*with signal SIGKILL.\n(.*\n)*0\n$/);
  });

  test('loses its children when it ends, unless it is of the forking type', () => {
    const count = 'systemctl start job; sleep 3; systemctl is-active job; pgrep -c sleep';
    expect(withUnit(RUN, 'sleep 500 & sleep 1').sh(count).stdout).toBe('inactive\n0\n');
    expect(withUnit(`Type=forking\n${RUN}`, 'sleep 500 & sleep 1').sh(count).stdout).toBe('active\n1\n');
  });

  test('cannot stop the clock by restarting itself', () => {
    const { sh } = withUnit(RUN, 'systemctl restart --no-block job', 'StartLimitIntervalSec=0');
    const starts = Number(sh('systemctl start job; sleep 3; journalctl -u job | grep -c Started').stdout);
    expect(starts).toBeGreaterThan(5);
    expect(starts).toBeLessThan(50);
  });

  test('reports a program that is missing', () => {
    const { sh } = withUnit('ExecStart=/opt/nothing');
    expect(sh('systemctl start job; systemctl status job').stdout).toContain('status=203/EXEC');
  });
});

describe('a bad nginx configuration', () => {
  const SPOIL = "echo 'lisen 80;' >> /etc/nginx/nginx.conf";
  const ASK = "curl -s -o /dev/null -w '%{http_code}' localhost";

  test('fails a reload, and the old one goes on serving', () => {
    const { sh } = sandbox();
    expect(sh(`${SPOIL}; systemctl reload nginx`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Job for nginx.service failed.'),
    });
    expect(sh(ASK).stdout).toBe('200');
  });

  test('takes the site down on a restart, and the journal says why', () => {
    const { sh } = sandbox();
    expect(sh(`${SPOIL}; systemctl restart nginx`).stderr).toContain('the control process exited with error code');
    expect(sh(ASK).status).toBe(7);
    expect(sh('journalctl -xeu nginx').stdout).toContain('unknown directive "lisen"');
  });
});
