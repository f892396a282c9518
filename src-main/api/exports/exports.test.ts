import { beforeEach, expect, test } from 'vitest';
import { endEvent, newEpisode, stepEvents } from '../../history/testing/samples.ts';
import { Client } from '../testing/client.ts';
import { exportEpisodes } from '../testing/exports.ts';

let workspace: Client['workspace'];
beforeEach(() => {
  workspace = new Client().workspace;
});

const HOSTILE = '<img src=x onerror=alert(1)> | [a](b) `c`\x1b]0;title\x07\n# heading\n1. item';

function played({ ended }: { ended: boolean }) {
  const { history } = workspace;
  const { id, recorder } = history.create(newEpisode({ player: '<b>Ada</b>' }));
  recorder.append([
    ...stepEvents(1, 'cat notes', '````\n\x1b[31m<script>\x1b[0m\n'),
    { type: 'timeline', at: 61_000, kind: 'note', text: HOSTILE, step: 1 },
    ...(ended ? [endEvent('solved', 88)] : []),
  ]);
  history.savePostmortem(id, { impact: HOSTILE, factors: '', actions: 'Rotate logs' });
  return id;
}

test('the report gives the grade, the postmortem and the steps', () => {
  const report = exportEpisodes(workspace, [played({ ended: true })], 'md');
  expect(report).toMatch(/^# Uploads are failing\n/);
  expect(report).toContain('| Score | 88 / 100 |');
  expect(report).toContain('| recovery | 88 / 100 | Served again. (step 1) |');
  expect(report).toContain('### Action items\n\nRotate logs');
  expect(report).not.toContain('Contributing factors');
});

test('the timeline is in order of time, though a change is logged only when its step ends', () => {
  const { history } = workspace;
  const { id, recorder } = history.create(newEpisode());
  recorder.append([
    { type: 'timeline', at: 22_000, kind: 'recovery', text: 'Cleared', step: null },
    { type: 'timeline', at: 20_000, kind: 'change', text: 'Started nginx', step: null },
  ]);
  expect(exportEpisodes(workspace, [id], 'md')).toMatch(/Started nginx.*\n.*Cleared/);
});

test("the player's text stays text in the report", () => {
  const report = exportEpisodes(workspace, [played({ ended: true })], 'md');
  const block = '`````console\n$ cat notes\n````\n<script>\n`````';
  expect(report).toContain(block);
  expect(report.replace(block, '')).not.toMatch(/(?<!\\)[<`[]|\x1b|\x07|^# heading|^1\./m);
  const row = report.split('\n').find((line) => line.includes('| note |'));
  expect(row?.split(/(?<!\\)\|/)).toHaveLength(5);
});

test('JSON keeps every byte, and holds the drill only once the episode has ended', () => {
  const [ended, open] = [played({ ended: true }), played({ ended: false })];
  expect(JSON.parse(exportEpisodes(workspace, [ended], 'json'))).toMatchObject({
    score: 88,
    steps: [{ command: 'cat notes', output: '````\n\x1b[31m<script>\x1b[0m\n' }],
    events: workspace.history.get(ended).record.events,
    setup: { drillText: 'id: full_disk\n' },
  });
  expect(JSON.parse(exportEpisodes(workspace, [ended, open], 'json'))[1]).toMatchObject({
    setup: null,
    scorecard: null,
  });
});
