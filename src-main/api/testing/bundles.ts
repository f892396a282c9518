import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { writeBundle } from '../../history/bundles/bundle.ts';
import { importBundle } from '../classroom/import.ts';
import { castOfScript } from '../playing/cast.ts';
import { playRecorded } from '../playing/run.ts';
import type { Workspace } from '../workspace.ts';

export const bundleOf = ({ history }: Workspace, ids: string[], savedAt?: string) =>
  Buffer.concat([
    ...writeBundle(
      ids.map((id) => history.get(id)),
      savedAt,
    ),
  ]);

export const take = (workspace: Workspace, bundle: Buffer) => importBundle(workspace, 'a.brownout', () => bundle);

/** Edits a bundle of one episode, and makes its checksum right again. */
// biome-ignore lint/suspicious/noExplicitAny: a forger is not bound by our types.
export function forged(bundle: Buffer, edit: (episode: any, header: any) => unknown): Buffer {
  const [header, episode] = gunzipSync(bundle)
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  edit(episode, header);
  const body = `${JSON.stringify(header)}\n${JSON.stringify(episode)}\n`;
  return gzipSync(`${body}${JSON.stringify({ sha256: createHash('sha256').update(body).digest('hex') })}\n`);
}

export async function scripted(workspace: Workspace, script: string, seed = 1, drill = 'process_recovery') {
  const terms = { seed, mode: 'practice', root: false, keepsFrames: true } as const;
  return (await playRecorded(workspace, workspace.library.drill(drill, seed), castOfScript(script), terms)).id;
}
