import { describe, expect, it } from 'vitest';
import { drillNamed, start } from '../testing/drills.ts';
import { fleetNamed } from '../testing/sandbox.ts';
import { whatIfOf } from './what-if.ts';

/** A script's entry is a line, or an input that is fed as it is. */
function played(id, script, terms = {}) {
  const drill = drillNamed(id);
  const setup = {
    drill,
    fleet: fleetNamed(drill.fleet),
    seed: 1,
    mode: 'practice',
    attended: false,
    root: false,
    actor: 'test',
    ...terms,
  };
  const { episode, log, finish } = start(id, setup);
  const settle = () => {
    while (['working', 'sleeping'].includes(episode.activity.kind)) episode.advance();
  };
  for (const entry of script) {
    const input = typeof entry === 'function' ? entry(episode, log()) : entry;
    if (typeof input === 'string' && !setup.attended) episode.runLine(input);
    else
      for (const each of [input].flat())
        episode.feed(typeof each === 'string' ? { kind: 'line', terminal: 1, text: each } : each);
    settle();
  }
  const scorecard = finish();
  const whatIf = whatIfOf(setup, log());
  const verdicts = Object.fromEntries((whatIf.steps ?? []).map(({ step, verdict }) => [step, verdict]));
  return {
    setup,
    log: log(),
    scorecard,
    whatIf,
    verdicts,
    at: (step) => whatIf.steps.find((each) => each.step === step),
  };
}

const START = 'sudo systemctl start nginx';
const SITE = '/etc/nginx/sites-enabled/default';
const PERSON = { attended: true };
const wait = (ms) => ({ kind: 'wait', ms });
const edit = (change) => (episode) => ({ kind: 'edit', terminal: 1, text: change(episode.prompt(1).text), quit: true });

describe('verdicts', () => {
  it('tell the fix from a backup, a pointless change and a costly restart, and agree with the score', () => {
    const lines = [
      'ls',
      `cp ${SITE} /tmp/site.bak`,
      'grep root /etc/passwd > /tmp/out',
      START,
      'sleep 20',
      'sudo systemctl restart app',
    ];
    const { whatIf, verdicts, at, scorecard } = played('first_page', lines);
    expect(verdicts).toEqual({ 2: 'precaution', 3: 'none', 4: 'fix', 6: 'cost' });
    const cost = whatIf.player.failedRequests - at(6).without.failedRequests;
    expect(at(6).text).toBe(`This restart cost ${cost} requests.`);
    const quoted = scorecard.parts[1].reasons[0].text
      .match(/\d[\d,]*/g)
      .map((each) => Number(each.replaceAll(',', '')));
    expect([whatIf.player, whatIf.idle, whatIf.reference].map(({ failedRequests }) => failedRequests)).toEqual(
      quoted.toSpliced(1, 1),
    );
    expect([whatIf.player, whatIf.idle, at(4).without].map(({ errors }) => errors.at(-1))).toEqual([0, 1, 1]);
  });

  it('give the same figure as really playing without the step', () => {
    const script = (second) => [START, wait(20_000), second, wait(30_000), 'uptime'];
    const live = { ...PERSON, mode: 'on-call' };
    const { at } = played('first_page', script('sudo systemctl stop postgres'), live);
    const { whatIf } = played('first_page', script('true'), live);
    expect(at(2)).toMatchObject({ verdict: 'harm', without: whatIf.player });
  });

  it('know a stopgap from the fix that follows it', () => {
    const lines = [
      'sudo systemctl stop chartboard; sudo systemctl restart app',
      'sleep 45',
      'sudo systemctl disable chartboard',
    ];
    expect(played('port_conflict', lines).verdicts).toEqual({ 1: 'part-of-fix', 3: 'part-of-fix' });
  });

  it('do not call it the fix when a player mends what they broke', () => {
    const { verdicts, at } = played('first_page', [
      START,
      'sudo systemctl stop postgres',
      'sleep 30',
      'sudo systemctl start postgres',
    ]);
    expect(verdicts).toEqual({ 1: 'fix', 2: 'cost', 4: 'undo' });
    expect(at(4).text).toMatch(/^This undid step 2\./);
  });

  it('credit the first of two starts', () => {
    const { at, verdicts } = played('first_page', [START, 'sleep 30', 'sudo systemctl restart nginx']);
    expect(at(1).text).toMatch(/^This was the fix\. Without it, step 3 would have done it\. It saved/);
    expect(verdicts[3]).not.toBe('fix');
  });

  it('count lost data, and a backup that saved it', () => {
    const remove = "sudo -u postgres psql shop -c 'delete from orders where id <= 40'";
    expect(played('first_page', [START, remove]).at(2)).toMatchObject({
      verdict: 'harm',
      text: expect.stringContaining('40 rows of the database were destroyed'),
      without: { losses: [] },
    });
    const { at } = played('security_incident', [
      'sudo cp /var/log/auth.log /root/auth.log',
      'sudo rm /var/log/auth.log',
    ]);
    expect(at(1)).toMatchObject({ verdict: 'precaution', text: expect.stringContaining('paid off') });
  });
});

describe('what the player typed afterwards still means the same', () => {
  it('in an editor, whose later save does not bring the first one back', () => {
    const { verdicts } = played(
      'tools_ports',
      [
        `sudo nano ${SITE}`,
        edit((text) => text.replace(':8008', ':8080')),
        `sudo vi ${SITE}`,
        edit((text) => `${text}# checked\n`),
        'sudo systemctl reload nginx',
      ],
      PERSON,
    );
    expect(verdicts).toEqual({ 1: 'part-of-fix', 2: 'none', 3: 'part-of-fix' });
  });

  it('in psql, whose lines never reach the shell when it cannot connect', () => {
    const script = [
      'sudo systemctl start postgres',
      'sudo -u postgres psql shop',
      'delete from orders',
      'where id <= 5;',
      '\\q',
      'touch /tmp/done',
    ];
    const { at, verdicts } = played('tools_logs', script, PERSON);
    expect(verdicts).toEqual({ 1: 'fix', 3: 'harm', 5: 'none' });
    expect(at(1).without.losses).toEqual([]);
  });

  it('and a restart that gives a moment of calm is not called a stopgap', () => {
    const script = ['sudo systemctl restart postgres', 'sleep 60', '~/scripts/deploy.sh 2.14.0', 'sleep 30'];
    const { verdicts } = played('memory_leak', script, { ...PERSON, seed: 7 });
    expect(['none', 'cost']).toContain(verdicts[1]);
    expect(verdicts[3]).toBe('fix');
  });

  it('after a change of directory, and with the same process numbers', () => {
    const pid = (_, log) =>
      `kill ${/\d{4,}/.exec(log.findLast(({ type }) => type === 'output').text)[0]} && sudo systemctl reload nginx`;
    const script = [
      'cd /etc/nginx/sites-enabled && touch /tmp/here',
      "sudo sed -i 's/:8008/:8080/' default",
      'sleep 900 & echo $!',
      pid,
    ];
    expect(played('tools_ports', script).verdicts).toEqual({ 1: 'none', 2: 'part-of-fix', 4: 'part-of-fix' });
  });

  it('on the live clock, with lines typed ahead, a second terminal and Ctrl-C', () => {
    const script = [
      'tail -f /var/log/syslog',
      { kind: 'open', terminal: 2, columns: 80, rows: 24 },
      ['sleep 5', 'touch /tmp/a', START].map((text) => ({ kind: 'line', terminal: 2, text })),
      wait(21_300),
      { kind: 'signal', terminal: 1, signal: 'INT' },
      'incident note Better',
      wait(9000),
    ];
    expect(played('first_page', script, { ...PERSON, mode: 'on-call' }).verdicts).toEqual({ 3: 'none', 4: 'fix' });
  });

  it('on another host', () => {
    const { whatIf } = played('lossy_link', ['ssh web-1', 'touch /tmp/a', 'exit', 'touch /tmp/b; ssh web-2', 'uptime']);
    expect(whatIf.steps).toMatchObject([
      { step: 2, verdict: 'none' },
      { step: 4, verdict: 'unknown', text: expect.stringContaining('opened the session'), without: null },
    ]);
  });
});

it('says so when the episode is unfinished, or no longer simulates the same', () => {
  const { setup, log } = played('first_page', ['sleep 90', START]);
  expect(whatIfOf(setup, log.slice(0, -1))).toMatchObject({
    state: 'unavailable',
    reason: 'The episode has not ended.',
  });
  expect(whatIfOf({ ...setup, seed: 2 }, log)).toMatchObject({
    state: 'unavailable',
    reason: expect.stringContaining('as it was recorded'),
  });
});
