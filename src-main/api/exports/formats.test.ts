import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { ExportFormat, FORMATS } from '#shared/exports.ts';
import { promptOf } from '#shared/inference.ts';
import published from '../../../resources/schemas/episode.schema.json' with { type: 'json' };
import { jsonSchema } from '../../history/exports/schema.ts';
import { endEvent, newEpisode, stepEvents, temporaryFolder } from '../../history/testing/samples.ts';
import { Client } from '../testing/client.ts';
import { exportEpisodes } from '../testing/exports.ts';
import { HOSTILE_NAME, HOSTILE_TEXT, variedEpisodes } from '../testing/varied-episodes.ts';
import { exportToPath } from './exports.ts';

const rowsOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function stored({ history }, score: number, changes = {}) {
  const { id, recorder } = history.create({ ...newEpisode({ player: HOSTILE_NAME }), ...changes });
  recorder.append([...stepEvents(1, 'id', 'root\n'), endEvent('solved', score)]);
  return id;
}

test('what a person wrote stays text in every format', async () => {
  const { workspace, ids } = await variedEpisodes();
  const text = (format) => exportEpisodes(workspace, [ids.person], format);
  for (const format of ExportFormat.options.filter((each) => !FORMATS[each].binary))
    expect(text(format), format).not.toMatch(/[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/);
  expect(text('html')).toContain('&lt;script&gt;alert(1)');
  expect(text('html')).not.toMatch(/<(script|img)/);
  expect(text('csv')).toContain(`\r\n"'=cmd|""/c calc""!A1,<script>`);
  expect(text('csv')).toContain(`,"'@SUM(1)\n`);
  const [, ...entries] = rowsOf(text('cast'));
  expect(entries.map(([, , data]) => data).join('')).not.toMatch(/\x1b\]|\x07|\x9b|(?<!\r)\n/);
  expect(JSON.parse(text('json'))).toMatchObject({ player: HOSTILE_NAME, annotations: { comment: HOSTILE_TEXT } });
});

test('a chat is what the model was sent, and a team gives one chat and one trajectory for each role', async () => {
  const { workspace, ids } = await variedEpisodes();
  const rows = (id, format) => rowsOf(exportEpisodes(workspace, [id], format));
  const { trace } = workspace.history.get(ids.model);
  const sent = promptOf(trace, trace.calls.at(-1));
  const [{ messages, tools }] = rows(ids.model, 'sft');
  expect({ messages: messages.slice(0, -1), tools }).toMatchObject(sent);
  const weights = rows(ids.person, 'sft')[0].messages.flatMap(({ weight }) => weight ?? []);
  expect(weights, 'the second step opened an editor').toEqual([1, 0, 1, 1]);

  const steps = stepsOf(workspace.history.get(ids.team).record.events);
  expect(rows(ids.team, 'sft-trl').map(({ seat }) => seat)).toEqual([...new Set(steps.map(({ seat }) => seat))]);
  const [leader] = rows(ids.team, 'atif');
  expect(leader.subagent_trajectories).toHaveLength(2);
  for (const { agent, steps: own } of [leader, ...leader.subagent_trajectories])
    expect(own.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.arguments.command))).toEqual(
      steps.filter(({ seat }) => seat === agent.extra.seat).map(({ command }) => command),
    );
});

test('a filtered set goes into a folder, whatever its drills are called', () => {
  const { workspace } = new Client();
  stored(workspace, 79);
  const id = stored(workspace, 80, { drill: '../x\x1b' });
  const folder = temporaryFolder();
  exportToPath(workspace, { format: 'html', filter: { minScore: 80 } }, join(folder, 'reports/'));
  expect(readdirSync(folder, { recursive: true })).toEqual([
    'reports',
    expect.stringMatching(`^reports.brownout-cmd-c-calc-[\\wé-]*-___x_-${id}.html$`),
  ]);
});

test('an export that fails at its second episode leaves the old file', () => {
  const { workspace } = new Client();
  const folder = temporaryFolder();
  const file = join(folder, 'grades.csv');
  writeFileSync(file, 'old');
  expect(() => exportToPath(workspace, { format: 'csv', ids: [stored(workspace, 80), 'gone'] }, file)).toThrow('gone');
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['grades.csv'], 'old']);
});

test('the published schema is current: if not, run `node scripts/write-schema.ts`', () => {
  expect(published).toEqual(jsonSchema());
});
