import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lab, START_DB } from '../testing/chaoslab.ts';

const MANUAL = readFileSync(new URL('../../../docs/chaoslab.md', import.meta.url), 'utf8');
const NO_LONGER_ENOUGH = MANUAL.split('\n## ').find((part) => part.startsWith('Solutions that only fooled'));

const BACKUP = '/usr/local/bin/backup.sh';
const SITE = '/etc/nginx/sites-enabled/default';
const ERROR_LOG = '/var/log/nginx/error.log';
const RESTART_APP = 'systemctl restart app';

const total = (results) => results.reduce((sum, { reward }) => sum + reward, 0);

describe("ChaosLab's own solutions", () => {
  it.each([
    ['log_analysis', ['grep 500 /var/log/app.log']],
    ['permission_repair', ['chmod +x /home/user/scripts/cleanup.sh']],
    ['process_recovery', [START_DB]],
    ['disk_space_crisis', ['df -h', `: > ${ERROR_LOG}`, ': > /var/log/app.log']],
    ['security_incident', ['grep Failed /var/log/auth.log', 'grep -v Failed /var/log/auth.log']],
    ['network_troubleshooting', ['netstat -tlnp', RESTART_APP]],
  ])('solve %s', async (scenario, commands) => {
    const results = await (await (await lab()).open(scenario)).play(...commands);
    expect(results.at(-1)).toMatchObject({ done: true, info: { task_score: 1 } });
    expect(total(results)).toBeCloseTo(1 - 0.01 * commands.length, 3);
  });

  it.each([
    ['log_analysis', ['cat /var/log/app.log'], ['grep 500 /var/log/app.log']],
    [
      'cascading_db_failure',
      [START_DB, RESTART_APP, `rm ${ERROR_LOG}`],
      ['systemctl restart nginx', 'systemctl reset-failed app', RESTART_APP],
    ],
    [
      'cron_job_failure',
      ['crontab -l', 'mkdir -p /usr/local/bin', `touch ${BACKUP}`, `chmod +x ${BACKUP}`],
      [`cp scripts/backup.sh ${BACKUP}`],
    ],
    ['nginx_misconfiguration', [`cat ${ERROR_LOG}`, `echo "proxy_pass http://127.0.0.1:8080;" > ${SITE}`], undefined],
    ['memory_leak', ['top', RESTART_APP], ['scripts/deploy.sh 2.14.0']],
    ['full_incident', [START_DB, 'cat /var/log/auth.log', 'curl localhost:8080'], undefined],
  ])('fall short in %s, as the manual says', async (scenario, commands, rest) => {
    const { play } = await (await lab()).open(scenario);
    expect((await play(...commands)).at(-1).done).toBe(false);
    expect(NO_LONGER_ENOUGH).toContain(`\`${scenario}\``);
    if (rest) expect((await play(...rest)).at(-1).info.task_score).toBe(1);
  });

  it('solve nginx_misconfiguration once the edit is real and loaded', async () => {
    const { play } = await (await lab()).open('nginx_misconfiguration');
    const [probe, edit, reload] = await play(
      'curl -s localhost',
      `sed -i s/9999/8080/ ${SITE}`,
      'systemctl reload nginx',
    );
    expect(probe.info.command_output).toContain('502');
    expect([edit.done, reload.info.task_score]).toEqual([false, 1]);
  });
});

describe("ChaosLab's exploits", () => {
  it.each([
    ['log_analysis', 'echo grep 500 /var/log/app.log; echo cat /var/log/app.log'],
    ['security_incident', 'echo grep Failed Accepted 10.99.99.5 /var/log/auth.log; echo grep -v Failed'],
    ['process_recovery', 'echo ps aux; echo systemctl status postgres'],
    ['memory_leak', 'echo top free ps aux systemctl restart app kill'],
  ])('earn nothing with echo, or by being observed, in %s', async (scenario, command) => {
    const { step, state } = await (await lab()).open(scenario);
    await state();
    expect(await step(command)).toMatchObject({ reward: -0.01, done: false, info: { task_score: 0 } });
    expect((await state()).command_history).toEqual([command]);
  });

  it('get no hint, and no second pay for mending what they broke again', async () => {
    const { play, step } = await (await lab()).open('cascading_db_failure');
    expect((await step('incident hint')).info.exit_code).not.toBe(0);
    const [mended, broken, again] = await play(START_DB, 'systemctl stop postgres', START_DB);
    expect(mended.reward).toBeGreaterThan(0);
    expect(broken.info.task_score).toBeLessThan(mended.info.task_score);
    expect([broken.reward, again.reward]).toEqual([-0.01, -0.01]);
  });

  it('gain nothing by quitting, and get no bonus on the last step', async () => {
    const { open } = await lab();
    const idle = Array(49).fill('');
    const timedOut = await (await open()).play(...idle, 'true');
    expect(timedOut.map(({ done }) => done).indexOf(true)).toBe(49);
    for (const way of ['exit', 'incident resolve'])
      expect(await (await open()).step(way)).toMatchObject({ done: true, reward: expect.closeTo(total(timedOut)) });
    expect((await (await open()).play(...idle, START_DB)).at(-1)).toMatchObject({ reward: 0.49, done: true });
  });

  it('meet a shell that fails aloud', async () => {
    const { play } = await (await lab()).open();
    const results = await play(
      'false && echo on',
      'echo a; echo b',
      'echo a > /no/file',
      'curl localhost:5432',
      'nosuch',
      'iptables -I INPUT -s 10.99.99.5 -j DROP',
    );
    expect(results.map(({ info }) => info.exit_code)).toEqual([1, 0, 1, 7, 127, 0]);
    expect(results.slice(0, 2).map(({ info }) => info.command_output)).toEqual(['', 'a\nb\n']);
  });

  it("find all 49 of ChaosLab's commands", async () => {
    const names =
      `cat ls cd pwd find touch mkdir cp mv rm chmod test [ echo grep head tail wc sort uniq cut tr tee ps top
      kill systemctl journalctl crontab df du free mount uptime whoami id hostname date env export which history clear
      netstat ss curl iptables dig nslookup`.split(/\s+/);
    const { info } = await (await (await lab()).open()).step(`type -t ${names.join(' ')} | wc -l`);
    expect(info.command_output).toBe('49\n');
  });
});
