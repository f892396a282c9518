import { expect, it } from 'vitest';
import { verifyStored } from '../classroom/verify.ts';
import { startExport } from '../exports/exports.ts';
import { bundleOf, forged, scripted, take } from '../testing/bundles.ts';
import { Client } from '../testing/client.ts';
import { whatIfFor } from './what-if.ts';

async function solved() {
  const client = new Client();
  const id = await scripted(client.workspace, 'touch "/tmp/<b>|"\nsudo systemctl start nginx', 1, 'first_page');
  return { client, workspace: client.workspace, id };
}

it('is simulated in a worker, and stored', async () => {
  const { client, workspace, id } = await solved();
  expect(workspace.history.get(id).whatIf).toBeNull();
  const whatIf = await client.call('history.whatIf', { id });
  expect(whatIf.steps.map(({ verdict }) => verdict)).toEqual(['none', 'fix']);
  expect(workspace.history.get(id).whatIf).toEqual(whatIf);
});

it('is in each report', async () => {
  const { workspace, id } = await solved();
  const [md, html, json] = ['md', 'html', 'json'].map((format) =>
    [...startExport(workspace, { format, ids: [id] }).chunks].join(''),
  );
  const { whatIf } = workspace.history.get(id);
  expect(JSON.parse(json).whatIf).toEqual(whatIf);
  for (const report of [md, html]) {
    expect(report).toContain(whatIf.steps[1].text);
    expect(report).toContain(whatIf.idle.failedRequests.toLocaleString('en'));
  }
  expect(html).not.toContain('/tmp/<b>');
});

it('travels in a bundle, whose word for it is taken only where it cannot be simulated again', async () => {
  const { workspace, id } = await solved();
  const before = bundleOf(workspace, [id]);
  const whatIf = whatIfFor(workspace, id);
  const bundle = bundleOf(workspace, [id]);
  const to = new Client().workspace;
  take(to, before);
  expect(take(to, bundle)).toMatchObject({ known: [id], error: null });
  expect(to.history.get(id).whatIf).toEqual(whatIf);
  expect(verifyStored(to, id).verification).toBe('genuine');

  const imported = (edit) => {
    to.history.delete([id]);
    take(to, forged(bundle, edit));
    return whatIfFor(to, id);
  };
  expect(imported((episode) => episode.whatIf.steps.pop())).toEqual(whatIf);
  expect(imported(({ setup }) => setup.engineVersion++)).toEqual({
    ...whatIf,
    caveats: [expect.stringContaining('came with')],
  });
  expect(imported((episode) => Object.assign(episode, { whatIf: null }).setup.engineVersion++)).toMatchObject({
    state: 'unavailable',
    reason: expect.stringContaining('engine version'),
  });
});
