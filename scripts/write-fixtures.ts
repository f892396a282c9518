// Writes a database and a bundle that every later version must open: `node scripts/write-fixtures.ts`.
// Run it for each release. It replaces only the fixtures of the version in package.json.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Method, Request, Responses } from '#shared/api.ts';
import { jsonText } from '#shared/escapes.ts';
import { ModelOptions } from '#shared/inference.ts';
import manifest from '../package.json' with { type: 'json' };
import { Api } from '../src-main/api/api.ts';
import { Workspace } from '../src-main/api/workspace.ts';
import { writeBundle } from '../src-main/history/bundles/bundle.ts';
import { contentsOf, FIXTURES } from '../src-main/history/testing/fixtures.ts';

const DRILL = 'process_recovery';
const POLL_MS = 20;

const dataFolder = mkdtempSync(join(tmpdir(), 'brownout-fixtures-'));
const workspace = new Workspace(dataFolder);
const { history } = workspace;
const api = new Api(workspace);

async function call<M extends Method>(method: M, request: Request<M>): Promise<Responses[M]> {
  const result = await api.call(method, request);
  if ('error' in result) throw new Error(result.error);
  return result.value;
}

async function until(isDone: () => boolean): Promise<void> {
  while (!isDone()) await setTimeout(POLL_MS);
}

async function type(id: string, ...lines: string[]): Promise<void> {
  for (const text of lines) {
    const { steps } = history.get(id).record.summary;
    await call('episode.input', { id, input: { kind: 'line', terminal: 1, text } });
    await until(() => history.get(id).record.summary.steps > steps);
  }
}

await call('settings.set', { playerName: 'Trainee', theme: 'light' });
const tasks = [{ drill: DRILL, mode: 'practice', minutes: 20, attempts: 2 } as const];
const assignment = await call('assignments.create', { title: 'Week 1', instructions: '', tasks });
const attempt = (await call('assignments.start', { ...assignment, drill: DRILL })).summary.id;
await type(attempt, 'echo café', 'sudo rm -rf /var/lib/postgresql', 'incident giveup');
history.savePostmortem(attempt, { impact: 'No orders.', factors: 'Haste.', actions: 'Look first.' });
history.annotate(attempt, {
  notes: [{ step: 2, author: 'Instructor', text: 'The only copy.' }],
  comment: 'Slow down.',
  mark: 20,
});

const fork = (await call('episode.fork', { id: attempt, step: 1 })).summary.id;
await type(fork, 'sudo systemctl start postgresql', 'incident resolve');
// A call to a model, written as the client would: no endpoint is needed.
history.traces.merge(fork, {
  messages: [{ role: 'user', content: 'Review this episode.' }],
  tools: [],
  calls: [
    {
      role: 'coach',
      step: 1,
      startedAt: new Date().toISOString(),
      endpoint: 'http://localhost:8080/v1',
      model: 'small',
      api: 'chat',
      fallback: false,
      latencyMs: 10,
      totalMs: 10,
      options: ModelOptions.parse({}),
      retries: [],
      reply: null,
      error: { kind: 'server', status: 500, message: 'Out of memory' },
      messages: [0],
      tools: [],
    },
  ],
});

const unfinished = (await call('episode.start', { drill: DRILL, mode: 'exam', seed: 1 })).summary.id;
await type(unfinished, 'uptime');
await call('episode.leave', { id: unfinished });

const team = { orchestrator: 'heuristic', netops: 'heuristic', dataops: 'heuristic' };
const match = await call('match.start', {
  drill: DRILL,
  seed: 1,
  contestants: [
    { kind: 'script', text: 'df -h' },
    { kind: 'lineup', lineup: team },
  ],
});
await until(() => match.sides.every(({ id }) => history.get(id).record.summary.state === 'ended'));

const episodes = history.ids({}).map((id) => history.get(id));
const folder = join(FIXTURES, manifest.version);
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'history.db.gz'), gzipSync(history.backup()));
writeFileSync(join(folder, 'episodes.brownout'), Buffer.concat([...writeBundle(episodes)]));
writeFileSync(join(folder, 'contents.json'), jsonText(episodes.map(contentsOf)));
await api.close();
rmSync(dataFolder, { recursive: true });
