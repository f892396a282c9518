import { expect, test } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { parseDrill } from '../drills/drill.ts';
import { buildScenario } from '../drills/scenario.ts';
import { Episode } from '../episode.ts';
import { drillNamed, start } from '../testing/drills.ts';
import { fleetNamed } from '../testing/sandbox.ts';

function inject(episode: Episode, label: string) {
  const fault = episode.backstage().injectable.find((each) => each.label === label)?.token ?? -1;
  episode.feed({ kind: 'inject', fault });
  while (episode.activity.kind === 'working') episode.advance();
}

test.each(['service down: postgres, killed', 'upstream port'])(
  'an injected "%s" must be fixed too, and is named only at the end',
  (label) => {
    const { episode, run, finish, log } = start('first_page');
    run('sudo systemctl start nginx', 'sleep 10');
    inject(episode, label);
    expect(JSON.stringify(log().filter(({ type }) => type === 'input'))).not.toMatch(/postgres|upstream/);
    expect(episode.assess().outcome).toBe('unsolved');
    expect(() => inject(episode, label)).toThrow('broken already');

    const fix = run(...(episode.backstage().faults[1]?.fix ?? []));
    const scorecard = finish();
    expect(scorecard).toMatchObject({ outcome: 'solved', harms: [], causes: [{}, {}] });
    expect(scorecard?.reviews.find(({ effect }) => effect === 'fixed')?.step).toBe(fix?.step);
    expect(log()).toContainEqual(expect.objectContaining({ kind: 'room', text: `The game master injected ${label}` }));
  },
);

test("a drill's stakeholders ask on time, an update answers them, and silence costs", () => {
  const stakeholders =
    'stakeholders: [{after: 1, from: Dana, asks: "How long?\\e[2J"}, {after: 3, from: Lee, asks: And now?}]';
  const drill = parseDrill(`${drillNamed('first_page').source}\n${stakeholders}\n`, 'asked.yaml');
  const episode = Episode.scripted(buildScenario(drill, fleetNamed(drill.fleet), 1), [
    'sleep 30',
    'sleep 40',
    'incident update investigating Soon',
    'sleep 200',
    'incident giveup',
  ]);
  const outputs = stepsOf(episode.drain()).map(({ output }) => output);
  expect(outputs.slice(0, 3)).toEqual([
    '',
    '[Dana asks: How long? [2J Answer with "incident update".]\n',
    'Posted as "investigating". It also goes to Dana.\n',
  ]);
  const reasons = episode.scorecard?.parts.find(({ name }) => name === 'communication')?.reasons;
  expect(reasons?.at(-1)?.text).toBe('Lee asked, and no update followed.');
});

test('each step is credited to whoever held the keyboard', () => {
  const { run, log } = start('first_page');
  run('incident handoff Ada Lovelace', 'uptime', 'incident handoff Bo', 'uptime');
  expect(stepsOf(log()).map(({ actor }) => actor)).toEqual(['test', 'Ada Lovelace', 'Ada Lovelace', 'Bo']);
  expect(run('incident handoff')).toMatchObject({ status: 2, actor: 'Bo' });
});
