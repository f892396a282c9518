import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ASSIGNMENT_FILE_BYTES } from '#shared/limits.ts';
import { Client } from '../testing/client.ts';

const FILE = `title: Week 1
mode: exam
attempts: 2
drills:
  - process_recovery
  - drill: disk_space_crisis
    mode: on-call
    minutes: 5
`;
const TASKS = [
  { drill: 'process_recovery', mode: 'exam', minutes: null, attempts: 2 },
  { drill: 'disk_space_crisis', mode: 'on-call', minutes: 5, attempts: 2 },
];

const open = (client, file) =>
  client.call('assignments.open', { name: 'a.yaml', base64: Buffer.from(file).toString('base64') });
const listed = async (client) => (await client.call('assignments.list', {})).assignments;

it.each([
  ['as it is', FILE],
  ['with a BOM and CRLF', `\ufeff${FILE.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['with capitals and quotes', FILE.replace('on-call', 'On call').replace('process', 'Process').replace('2', '"2"')],
])('reads a file %s', async (_, file) => {
  const client = new Client();
  await open(client, file);
  await open(client, FILE);
  await open(client, file);
  expect(await listed(client)).toMatchObject([{ title: 'Week 1', tasks: TASKS }]);
});

it.each([
  [FILE.replace('attempts', 'atempts'), /a.yaml:3: .*atempts/],
  [FILE.replace('minutes: 5', 'minutes: 0'), 'a.yaml:8: drills.1.minutes'],
  [FILE.replace('process_recovery', 'disk_space_crisis'), 'listed twice'],
  [FILE.replace('process_recovery', 'proces_recovery'), 'proces_recovery'],
  [`${FILE}id: ../x`, 'an id has only'],
  [`${FILE}files: { ../x.yaml: a }`, 'expected drills/NAME.yaml'],
  ['', 'a.yaml:1: this is empty'],
  ['#'.repeat(ASSIGNMENT_FILE_BYTES + 1), 'larger than the limit'],
])('refuses bad file %#, and keeps what it had', async (file, cause) => {
  const client = new Client();
  await open(client, FILE);
  await expect(open(client, file)).rejects.toThrow(cause);
  expect(await listed(client)).toMatchObject([{ tasks: TASKS }]);
  expect(readdirSync(join(client.folder, 'assignments'))).toHaveLength(1);
});

it('gives each attempt a new seed and the terms of its task, until none is left', async () => {
  const client = new Client();
  const { id } = await open(client, FILE);
  const start = () => client.call('assignments.start', { id, drill: 'disk_space_crisis' });
  const [first, second] = [await start(), await start()];
  expect(first).toMatchObject({ summary: { assignment: { id } }, briefing: { mode: 'on-call', maxMs: 300_000 } });
  expect(second.summary.seed).not.toBe(first.summary.seed);
  await expect(start()).rejects.toThrow('none is left');
});

it('changes an assignment in place, to any generated drill that it offers, and keeps its attempts', async () => {
  const client = new Client();
  const { id } = await open(client, FILE);
  await client.call('assignments.start', { id, drill: 'process_recovery' });
  const { recipes } = await client.call('assignments.list', {});
  const tasks = [TASKS[0], ...recipes.map((recipe) => ({ ...TASKS[0], drill: recipe.id }))];
  await client.call('assignments.create', { id, title: 'Week 2', instructions: '', tasks });
  const [changed, ...others] = await listed(client);
  expect([changed.title, changed.tasks[0].played.length, others]).toEqual(['Week 2', 1, []]);
  expect(changed.tasks[1].drill).toMatch(/^generated_/);
});

it("carries the instructor's own drill, and any text, to a trainee who lacks it", async () => {
  const instructor = new Client();
  const { source } = new Client().workspace.library.drill('process_recovery');
  mkdirSync(join(instructor.folder, 'drills'));
  writeFileSync(join(instructor.folder, 'drills/ours.yaml'), source.replace('id: process_recovery', 'id: ours'));
  const draft = {
    title: '=cmd|<script> ../x: #1',
    instructions: '- `a`\n\x1b[2J',
    tasks: [{ ...TASKS[0], drill: 'ours' }],
  };
  const { id } = await instructor.call('assignments.create', draft);
  const trainee = new Client();
  await open(trainee, (await instructor.call('assignments.file', { id })).text);
  expect(await listed(trainee)).toMatchObject([{ id, ...draft }]);
  expect((await trainee.call('assignments.start', { id, drill: 'ours' })).summary.drill).toBe('ours');
});

it('says so when a file stands where a folder belongs, and still lists the rest', async () => {
  const client = new Client();
  for (const name of ['assignments', 'policies']) writeFileSync(join(client.folder, name), '');
  expect(await listed(client)).toEqual([]);
  expect((await client.call('agents.list', {})).map(({ name }) => name)).toContain('heuristic');
  await expect(open(client, FILE)).rejects.toThrow(/^Cannot make the folder .*assignments: file already exists/);
});
