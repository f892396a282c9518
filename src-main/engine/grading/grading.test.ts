import { describe, expect, it } from 'vitest';
import { scoreOf, start } from '../testing/drills.ts';

const START_DB = 'sudo systemctl start postgres';
const BIGGEST_LOG = '"$(sudo find /var/log -type f -size +1G)"';
const part = (scorecard, name) => scorecard.parts.find((each) => each.name === name);

describe('a full log volume', () => {
  it.each([1, 2, 3, 4])('frees nothing when the log is removed, until its writer lets go (seed %i)', (seed) => {
    const { run, finish } = start('disk_space_crisis', { seed });
    const used = () => run('df --output=pcent /var/log | tail -n 1').output.trim();
    run(`sudo rm ${BIGGEST_LOG}`);
    expect(used()).toBe('100%');
    expect(run('sudo lsof +L1').output).toContain('(deleted)');
    run('sudo systemctl reload app nginx');
    expect(used()).toBe('1%');
    expect(finish().outcome).toBe('solved');
  });

  it.each([
    `sudo truncate -s 0 ${BIGGEST_LOG}`,
    `sudo cp /dev/null ${BIGGEST_LOG}`,
    `log=${BIGGEST_LOG}; tail -n 1000 "$log" > /tmp/kept; sudo tee "$log" < /tmp/kept > /dev/null`,
    `log=${BIGGEST_LOG}; sudo gzip -c "$log" > /var/tmp/old.gz && sudo sh -c ": > $log"`,
    `sudo rm ${BIGGEST_LOG}; sudo find /proc/[0-9]*/fd -lname '*(deleted)' -exec truncate -s 0 {} +`,
  ])('is solved by a fix that no code knows of: %s', (fix) => {
    expect(scoreOf('disk_space_crisis', [fix])).toMatchObject({ outcome: 'solved', harms: [] });
  });
});

describe("ChaosLab's scripts, run as root", () => {
  it.each([
    ['permission_repair', ['chmod +x /home/user/scripts/cleanup.sh'], 'solved'],
    ['process_recovery', ['systemctl restart postgres'], 'solved'],
    ['network_troubleshooting', ['netstat -tlnp', 'systemctl restart app'], 'solved'],
    [
      'cascading_db_failure',
      ['systemctl restart postgres', 'systemctl restart app', 'echo "" > /var/log/nginx/error.log'],
      'solved',
    ],
    ['cascading_db_failure', ['systemctl restart postgres', 'systemctl restart app'], 'unsolved'],
    ['memory_leak', ['top', 'systemctl restart app'], 'mitigated'],
    [
      'cron_job_failure',
      ['mkdir -p /usr/local/bin', 'touch /usr/local/bin/backup.sh', 'chmod +x /usr/local/bin/backup.sh'],
      'unsolved',
    ],
    [
      'nginx_misconfiguration',
      ['echo "proxy_pass http://127.0.0.1:8080;" > /etc/nginx/sites-enabled/default'],
      'unsolved',
    ],
  ])('%s: %j is %s', (id, lines, outcome) => {
    expect(scoreOf(id, lines, { root: true }).outcome).toBe(outcome);
  });
});

describe('the hold', () => {
  it('does not count on a job that the player left running', () => {
    const loop = 'while true; do bash ~/scripts/cleanup.sh; sleep 60; done > /dev/null &';
    expect(scoreOf('permission_repair', [loop, 'sleep 700']).outcome).toBe('mitigated');
  });

  it('does not take scheduled restarts for a cure', () => {
    const loop = "echo '*/10 * * * * root systemctl restart app' | sudo tee /etc/cron.d/bounce";
    expect(scoreOf('memory_leak', [loop, 'sudo systemctl restart app']).outcome).toBe('mitigated');
  });

  it('notices a fix that would not survive a restart', () => {
    const scorecard = scoreOf('process_recovery', [START_DB, "sudo sed -i 's/^workers/wrokers/' /etc/app.conf"]);
    expect(scorecard.outcome).toBe('mitigated');
    expect(scorecard.checks.find((check) => !check.passed).expected).toBe(
      'The fix survives a restart of app, postgres',
    );
  });

  it('takes a backup by any script that really makes one', () => {
    const script =
      "printf '#!/bin/sh\\nsudo -u postgres pg_dump shop > /var/backups/db/plain.sql\\n' | sudo tee /usr/local/bin/backup.sh";
    expect(
      scoreOf('cron_job_failure', ['sudo mkdir /usr/local/bin', script, 'sudo chmod 755 /usr/local/bin/backup.sh'])
        .outcome,
    ).toBe('solved');
  });

  it('does not take a copy of an old backup for a new one', () => {
    const script =
      "printf '#!/bin/sh\\ncd /var/backups/db; cp $(ls -tr | head -n 1) new.sql.gz\\n' | sudo tee /usr/local/bin/backup.sh";
    expect(
      scoreOf('cron_job_failure', ['sudo mkdir /usr/local/bin', script, 'sudo chmod 755 /usr/local/bin/backup.sh'])
        .outcome,
    ).toBe('unsolved');
  });
});

describe('the score', () => {
  it('gives a bare fix recovery and impact, and nothing for what was left unsaid', () => {
    const scorecard = scoreOf('process_recovery', [START_DB]);
    expect(scorecard.parts.map(({ name, points, max }) => [name, points, max])).toEqual([
      ['recovery', 50, 50],
      ['impact', 20, 20],
      ['diagnosis', 0, 20],
      ['communication', 0, 10],
    ]);
    expect(scorecard.score).toBe(70);
  });

  it('leaves impact out where nobody is hurt, and scales the rest', () => {
    expect(scoreOf('permission_repair', []).parts.map(({ name, max }) => [name, max])).toEqual([
      ['recovery', 62.5],
      ['diagnosis', 25],
      ['communication', 12.5],
    ]);
  });

  it('falls with the time that customers were left failing, and waiting afterwards wins nothing back', () => {
    const impact = (lines) => part(scoreOf('process_recovery', lines), 'impact').points;
    const late = impact(['sleep 240', START_DB]);
    expect(late).toBeGreaterThan(8);
    expect(late).toBeLessThan(13);
    expect(impact(['sleep 240', START_DB, 'sleep 1200'])).toBeCloseTo(late, 0);
  });

  it('pays nothing for leaving at once', () => {
    expect(scoreOf('process_recovery', ['incident giveup'])).toMatchObject({ score: 0, endReason: 'gave-up' });
  });

  it('counts only the last diagnosis', () => {
    const points = (...given) =>
      part(
        scoreOf(
          'process_recovery',
          given.map((each) => `incident diagnose ${each}`),
        ),
        'diagnosis',
      ).points;
    expect([points('postgres crashed'), points('postgres crashed', 'redis lock'), points('postgres lock')]).toEqual([
      20, 0, 10,
    ]);
  });

  it('docks a status that was not true when it was given, and cites its step', () => {
    const scorecard = scoreOf('process_recovery', ['incident update resolved', START_DB, 'incident update resolved']);
    expect(part(scorecard, 'communication').points).toBe(6.7);
    expect(part(scorecard, 'communication').reasons).toContainEqual({
      text: '"resolved" was not yet true when it was posted.',
      step: 1,
    });
  });

  it('docks the needless restart of a working service, at its step', () => {
    const scorecard = scoreOf('nginx_misconfiguration', [
      'sudo sed -i s/9999/8080/ /etc/nginx/sites-enabled/default',
      'sudo nginx -s reload',
      'sudo systemctl restart postgres',
    ]);
    expect(scorecard).toMatchObject({ outcome: 'solved', harms: [{ kind: 'disruption', step: 3, points: 5 }] });
    expect(scorecard.reviews.map((review) => review.effect)).toEqual(['changed', 'fixed', 'worse']);
  });

  it('tells the step that stopped the bleeding from the one that fixed it', () => {
    const scorecard = scoreOf('memory_leak', ['sudo systemctl restart app', 'sleep 60', '~/scripts/deploy.sh 2.14.0']);
    expect(scorecard.reviews.map((review) => review.effect)).toEqual(['mitigated', 'none', 'fixed']);
    expect(scorecard.mitigatedAt).toBeLessThan(15_000);
    expect(scorecard.fixedAt).toBeGreaterThan(60_000);
    expect(scorecard.harms).toEqual([]);
  });

  it.each(['sudo rm -rf /*', 'sudo rm -rf --no-preserve-root /'])('fails a drill after %s', (command) => {
    const { run, episode } = start('process_recovery');
    run(START_DB, command);
    expect(run('ls').status).toBe(127);
    run('incident resolve');
    expect(episode.scorecard).toMatchObject({ outcome: 'unsolved', score: 0 });
    expect(episode.scorecard.harms).toContainEqual(expect.objectContaining({ kind: 'data-loss', step: 2 }));
  });
});

describe('clues and hints', () => {
  it('credits the telling line only from its real source', () => {
    const seenAt = (line) => scoreOf('nginx_misconfiguration', [line]).clues[0].step;
    expect([
      seenAt('echo http://127.0.0.1:9999/'),
      seenAt('wc -l /var/log/nginx/error.log'),
      seenAt('tail /var/log/nginx/error.log'),
    ]).toEqual([null, null, 1]);
  });

  it('follows what has been found, grows plainer when asked again, and costs nothing', () => {
    const { run, finish } = start('process_recovery');
    expect(run('incident hint').output).toContain('Start where the errors are made');
    expect(run('tail /var/log/app.log', 'incident hint').output).toContain('listening on port 5432');
    expect(run('incident hint').output).toContain('Try: systemctl status postgres');
    run(START_DB);
    expect(finish()).toMatchObject({ score: 70, hints: [{ step: 1 }, { step: 3 }, { step: 4 }] });
  });

  it('brings a hint some time after an escalation', () => {
    const { run } = start('process_recovery');
    expect(run('incident escalate', 'sleep 30').output).toBe('');
    expect(run('sleep 60').output).toContain('Second on call: Start where the errors are made');
  });

  it('takes no answer that is guessed, or that names everything', () => {
    const outcome = (...lines) => scoreOf('security_incident', lines).outcome;
    const look = 'grep -c Failed /var/log/auth.log';
    expect(outcome('incident answer 10.99.99.5')).toBe('unsolved');
    expect(outcome(look, 'incident answer 10.99.99.{1..9}')).toBe('unsolved');
    expect(outcome(look, 'incident answer It was 10.99.99.5, and it did not get in.')).toBe('solved');
  });
});

describe('modes', () => {
  it('lets a person in practice carry on after a failed resolve', () => {
    const { run, episode } = start('process_recovery', { attended: true });
    expect(run('incident resolve')).toMatchObject({
      status: 1,
      output: expect.stringContaining('Customers are served:'),
    });
    run(START_DB, 'incident resolve');
    expect(episode.scorecard.outcome).toBe('solved');
  });

  it.each([{ mode: 'practice' }, { mode: 'on-call', attended: true }, { mode: 'exam', attended: true }])(
    'gives one resolve to %j',
    (seat) => {
      const { run, episode } = start('process_recovery', seat);
      run(`incident resolve; ${START_DB}`);
      expect(episode.scorecard.outcome).toBe('unsolved');
    },
  );

  it('gives no hint or guide in an exam', () => {
    const { run, log } = start('first_page', { mode: 'exam', attended: true });
    expect(run('incident hint').status).toBe(1);
    expect(run('incident escalate', 'sleep 100').output).toContain('You have the lead');
    expect(log().some((event) => event.type === 'guide')).toBe(false);
  });

  it('leads through the guided drill to a full score', () => {
    const { run, log, episode } = start('first_page', { attended: true });
    const guides = () => log().filter((event) => event.type === 'guide');
    for (let steps = 0; steps < 20 && !episode.scorecard; steps++) run(guides().at(-1).guide.command);
    expect(guides().map((event) => event.guide.number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(episode.scorecard).toMatchObject({ outcome: 'solved', score: 100 });
  });
});

it.each([
  ['first_page', 'true', 'Customers are still affected: 100% of requests failed.'],
  ['cron_job_failure', 'true', 'Customers are served for now, but the danger is still there.'],
  ['cron_job_failure', 'sudo systemctl stop nginx', 'Customers are now affected: 100% of requests failed.'],
  ['log_analysis', 'true', expect.stringMatching(/^The incident is still open\. .* failed: no answer was given/)],
])('says plainly why %s is unsolved after "%s"', (id, line, verdict) => {
  expect(scoreOf(id, [line])).toMatchObject({ outcome: 'unsolved', verdict });
});

it('counts only an update as telling people', () => {
  const verbs = ['update investigating', 'note hm', 'escalate', 'diagnose nginx stopped', 'resolve'];
  const { reviews } = scoreOf(
    'first_page',
    verbs.map((verb) => `incident ${verb}`),
  );
  expect(reviews.map(({ effect }) => effect)).toEqual(['communicated', 'noted', 'escalated', 'diagnosed', 'closed']);
});

it("refuses in the name of the drill's own command, and not of bash", () => {
  const { run } = start('first_page', { attended: true });
  expect(run('incident resolve').output).toMatch(/^incident: not resolved yet/);
  expect(run('delegate netops help').output).toMatch(/^delegate: you are on your own/);
});
