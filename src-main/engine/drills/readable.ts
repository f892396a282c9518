import { type LineTable, runsOf } from '../world/files/burst.ts';
import { bodyOf, type Segment } from '../world/files/content.ts';
import { ROOT_INODE } from '../world/files/disk.ts';
import { burstsOf } from '../world/files/sheaf.ts';
import type { World } from '../world/world.ts';

/** Log lines differ from their templates only in times and ids, so they need not be rendered. */
function wordingOf(content: readonly Segment[]): string[] {
  const texts: string[] = [];
  const tables = new Set<LineTable>();
  for (const segment of content) {
    if (typeof segment === 'string' || typeof segment.body === 'string') texts.push(bodyOf(segment));
    else for (const { table } of burstsOf(segment.body).flatMap(runsOf)) tables.add(table);
  }
  return [...texts, ...[...tables].flatMap((table) => table.templates.join(''))];
}

/** Every text that root could get out of a world, with where it is. */
export function* readableText(world: World): Generator<readonly [place: string, text: string]> {
  for (const host of world.hosts.values()) {
    const pending = [{ path: '', number: ROOT_INODE }];
    for (const { path, number } of pending) {
      const inode = host.disk.inodes.get(number);
      for (const [name, child] of inode?.entries ?? []) pending.push({ path: `${path}/${name}`, number: child });
      yield [`${host.name}:${path}`, [path, inode?.target, ...wordingOf(inode?.content ?? [])].join('\n')];
    }
    yield [`the journal of ${host.name}`, host.journal.map((entry) => entry.message).join('\n')];
    for (const { pid, title, env } of host.processes.values()) yield [`process ${pid}`, [title, ...env].join('\n')];
  }
}
