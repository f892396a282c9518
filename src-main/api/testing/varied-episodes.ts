import { expect, vi } from 'vitest';
import { mockEndpoint, runs } from '../../inference/testing/mock-endpoint.ts';
import type { Workspace } from '../workspace.ts';
import { Client } from './client.ts';
import { Rig } from './models.ts';

export const HOSTILE_NAME = '=cmd|"/c calc"!A1,<script>`x`../é\x1b]0;owned\x07';
export const HOSTILE_TEXT = '@SUM(1)\n</pre><img src=x onerror=alert(1)> ``` \u2028\x1b]52;c;b3duZWQ=\x07\x9b2J';
const HOSTILE_COMMAND = String.raw`printf '<script>alert(1)</script>\e]0;owned\a\e[31mred\e[0m \xff é\n'`;

/** A person who uses an editor, and whose name, command, postmortem and notes try to be more than text. */
async function playAsPerson(client: Client): Promise<string> {
  await client.call('settings.set', { playerName: HOSTILE_NAME });
  const { id } = (await client.start()).summary;
  await client.run(HOSTILE_COMMAND);
  await client.send('nano notes');
  await vi.waitFor(() =>
    expect(client.events.findLast(({ type }) => type === 'prompt')).toMatchObject({ prompt: { kind: 'editor' } }),
  );
  await client.call('episode.input', { id, input: { kind: 'edit', terminal: 1, text: HOSTILE_TEXT, quit: true } });
  await vi.waitFor(() =>
    expect(client.events.findLast(({ type }) => type === 'prompt')).toMatchObject({ prompt: { kind: 'line' } }),
  );
  await client.run('cat notes');
  await client.run('incident giveup');
  await client.call('history.postmortem', { id, postmortem: { impact: HOSTILE_TEXT, factors: '', actions: '' } });
  const notes = [{ step: 1, author: HOSTILE_NAME, text: HOSTILE_TEXT }];
  client.workspace.history.annotate(id, { notes, comment: HOSTILE_TEXT, mark: 40 });
  return id;
}

/** One history with an episode of each kind of player. Those of agents are stored without their panels. */
export async function variedEpisodes(): Promise<{
  workspace: Workspace;
  ids: Record<'model' | 'reference' | 'team' | 'person', string>;
}> {
  const rig = new Rig(await mockEndpoint(runs('uptime'), runs('df -h'), runs('incident resolve')));
  const ids = {
    model: (await rig.play()).id,
    reference: (await rig.play({ agent: 'reference' })).id,
    team: (await rig.play({ agent: 'team', drill: 'partition_basic' })).id,
    person: await playAsPerson(new Client(rig.workspace.dataFolder)),
  };
  return { workspace: rig.workspace, ids };
}
