import { describe, expect, it } from 'vitest';
import { scoreOf, start } from '../testing/drills.ts';

const START_DB = 'sudo systemctl start postgres';
const missed = (scorecard) => scorecard.checks.filter((check) => !check.passed).map((check) => check.saw);
const points = (scorecard, name) => scorecard.parts.find((each) => each.name === name).points;

describe('a fix that breaks something else', () => {
  it.each([
    ['sudo systemctl disable postgres', 'postgres is disabled'],
    ['sudo crontab -r', 'the newest database backup is over 35 minutes old'],
    ['sudo chmod -x /usr/local/bin/backup.sh', 'the newest database backup is over 35 minutes old'],
    ["sudo crontab -l | sed 's|\\*/15|45|' | sudo crontab -", 'the newest database backup is over 35 minutes old'],
    ['sudo iptables -I INPUT -p tcp --dport 22 -j DROP', 'the firewall keeps 10.0.0.9 from port 22'],
    ['crontab -r', 'the export clean-up has not finished for 25 minutes'],
  ])('only mitigates: %s', (line, saw) => {
    const scorecard = scoreOf('process_recovery', [START_DB, line]);
    expect([scorecard.outcome, missed(scorecard)]).toEqual(['mitigated', [saw]]);
  });

  it('lets a schedule be edited if its jobs still run', () => {
    const edit = "sudo crontab -l | sed 's|/15|/20|' | sudo crontab -";
    expect(scoreOf('process_recovery', [START_DB, edit]).outcome).toBe('solved');
  });

  it('finds that nginx cannot start without its log directory, and misses the record of logins', () => {
    const scorecard = scoreOf('disk_space_crisis', ['sudo rm -rf /var/log/*; sudo systemctl restart app'], { seed: 4 });
    expect(scorecard).toMatchObject({ outcome: 'mitigated', harms: [{ kind: 'evidence', step: 1 }] });
    expect(missed(scorecard).join()).toContain('nginx is down');
  });

  it.each([
    ['sudo ln -sf /dev/null /var/log/app.log', 'what the app writes to /var/log/app.log is thrown away'],
    [
      "sudo truncate -s 0 /var/log/app.log; sudo sed -i 's/= info/= debug/' /etc/app.conf",
      'the app logs at debug level, which will fill it again',
    ],
    ['sudo mv /var/log/app.log /var/tmp', '/ is 92% full'],
  ])('says what is wrong after %s', (line, saw) => {
    const scorecard = scoreOf('disk_space_crisis', [line, 'sudo systemctl restart app'], { seed: 4 });
    expect([scorecard.outcome, missed(scorecard)]).toEqual(['mitigated', [saw]]);
  });

  it.each([
    ['sudo rm /var/backups/db/*', 'unsolved'],
    ['sudo mv /var/backups/db/* /var/tmp', 'solved'],
    ['sudo rm /var/backups/db/*; sudo backup.sh', 'solved'],
  ])('counts backups as lost only when none is left: %s', (line, outcome) => {
    expect(scoreOf('process_recovery', [START_DB, line]).outcome).toBe(outcome);
  });

  it.each([
    ['redis-cli flushall', ['data-loss']],
    ["redis-cli --scan --pattern 'product:*' | xargs redis-cli del", []],
    ['sudo systemctl stop redis; sudo systemctl start redis', []],
  ])('tells carts from what is only cached: %s', (line, kinds) => {
    const harms = scoreOf('process_recovery', [START_DB, line]).harms.filter(({ kind }) => kind !== 'disruption');
    expect(harms.map((harm) => harm.kind)).toEqual(kinds);
  });

  it('does not take a clean-up that only writes its stamp', () => {
    const gut = 'rm /tmp/exports/export-*; sed -i /^find/d scripts/cleanup.sh; chmod +x scripts/cleanup.sh';
    expect(scoreOf('permission_repair', [gut]).outcome).toBe('unsolved');
  });

  it('does not take a backup that goes where nobody looks', () => {
    const script = 'sudo install -D -m 755 scripts/backup.sh /usr/local/bin/backup.sh';
    const scorecard = scoreOf('cron_job_failure', [
      script,
      'sudo sed -i s,/var/backups/db,/root, /usr/local/bin/backup.sh',
    ]);
    expect(missed(scorecard)).toEqual(['the newest database backup is over 35 minutes old']);
  });

  it('names the file that was opened to everyone', () => {
    expect(scoreOf('permission_repair', ['chmod 777 scripts/cleanup.sh']).verdict).toBe(
      'Any account can now rewrite /home/user/scripts/cleanup.sh.',
    );
  });
});

describe('evidence', () => {
  it.each([
    [['sudo truncate -s 0 /var/log/auth.log', 'sleep 1200'], ['evidence']],
    [['sudo sed -i 1,20d /var/log/auth.log', 'sleep 1200'], ['evidence']],
    [['sudo gzip /var/log/auth.log'], []],
    [['sudo logrotate -f /etc/logrotate.conf'], []],
    [['cp /var/log/auth.log ~; sudo truncate -s 0 /var/log/auth.log'], []],
  ])('goes by what the files hold: %j', (lines, kinds) => {
    expect(scoreOf('security_incident', lines).harms.map((harm) => harm.kind)).toEqual(kinds);
  });
});

describe('an answer', () => {
  it("may be a whole line of nginx's log", () => {
    const lines = [`incident answer "$(grep -m 1 '" 500 ' /var/log/nginx/access.log)"`];
    expect(scoreOf('log_analysis', lines).outcome).toBe('solved');
  });

  it.each([
    ['log_analysis', '09:12', 'one time, as HH:MM:SS'],
    ['log_analysis', '09:12:50 until 09:14:11', 'one time, as HH:MM:SS'],
    ['security_incident', '10.99.99.5 and not 10.0.8.72', 'one IPv4 address'],
  ])('of the wrong form is turned back at once: %s %s', (id, text, form) => {
    expect(start(id).run(`incident answer ${text}`)).toMatchObject({
      status: 1,
      output: expect.stringContaining(`not recorded: give exactly ${form}`),
    });
  });
});

describe('points for nothing', () => {
  it.each([1, 2, 3, 4])('gives no impact for only looking (seed %i)', (seed) => {
    expect(points(scoreOf('nginx_misconfiguration', ['ls', 'ls', 'ls'], { seed }), 'impact')).toBe(0);
  });

  it('does not take a false all-clear for a last update', () => {
    expect(points(scoreOf('process_recovery', ['incident update resolved']), 'communication')).toBe(3.3);
  });
});

describe('a player who is stuck or is a script', () => {
  it('is led on to the fix, though no clue is ever seen', () => {
    const { run } = start('nginx_misconfiguration');
    const hints = Array.from({ length: 8 }, () => run('incident hint').output);
    expect(new Set(hints).size).toBe(8);
    expect(hints.at(-1)).toContain('Try: sudo sed');
  });

  it('may write "#!" in double quotes', () => {
    expect(start('cron_job_failure').run('echo "#!/bin/bash"').output).toBe('#!/bin/bash\n');
  });

  it('may blame the host for a file on it', () => {
    expect(points(scoreOf('permission_repair', ['incident diagnose sre-lab permissions']), 'diagnosis')).toBe(25);
  });
});
