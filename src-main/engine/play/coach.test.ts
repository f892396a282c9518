import { expect, it } from 'vitest';
import { DRILL_IDS, drillNamed, start } from '../testing/drills.ts';

function guided(id, seed) {
  const played = start(id, { attended: true, seed });
  const guides = () => played.log().flatMap((event) => (event.type === 'guide' ? event.guide : []));
  return { ...played, guides };
}

const LESSONS = DRILL_IDS.filter((id) => drillNamed(id).guided);

it.each(LESSONS)('each command of %s leads to its next step, and the last to a solved drill', (id) => {
  const { run, episode, guides } = guided(id, 2);
  for (const [index, { command }] of drillNamed(id).guide.entries()) {
    expect(guides().at(-1)).toMatchObject({ number: index + 1, command });
    run(command);
  }
  expect(episode.scorecard).toMatchObject({ outcome: 'solved', harms: [] });
  expect(episode.scorecard.score).toBeGreaterThanOrEqual(90);
});

it('waits through other commands, takes another way to the same sight, and skips ahead after a fix', () => {
  const { run, guides } = guided('tools_users', 1);
  run('incident update investigating Looking', 'grep ERROR /var/log/app.log | tail -n 1', 'ls');
  expect(guides().at(-1).command).toBe('id');
  run('id app');
  expect(guides().at(-1).command).toMatch(/^ps /);
  run('sudo chown app /var/lib/shop/sessions');
  expect(guides().at(-1).command).toMatch(/^incident diagnose/);
});
