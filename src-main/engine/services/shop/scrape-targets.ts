import { type Bytes, joinLines, linesOf, wordsOf } from '../../text/bytes.ts';
import { attempt } from '../../world/errno.ts';
import { parseOnce } from '../../world/files/disk.ts';
import type { Files } from '../../world/files/files.ts';
import { filesOf, type Placed, readSettings } from '../service.ts';
import { ADDRESS, type Address, settingsPath } from './settings.ts';

export const TARGETS_FILE = '/etc/shop/scrape.targets';
const MOST_TARGETS = 64;

export interface ScrapeTarget extends Address {
  service: Bytes;
  /** The service and its address, as the log names it. */
  label: Bytes;
}

/** Lines of `SERVICE HOST:PORT`. */
function parseTargets(text: Bytes): readonly ScrapeTarget[] {
  const targets = linesOf(text).flatMap((line) => {
    const [service = '', place = ''] = wordsOf(line.split('#', 1)[0] ?? '');
    const address = ADDRESS.read(place);
    return address ? [{ ...address, service, label: `${service} at ${place}` }] : [];
  });
  return targets.slice(0, MOST_TARGETS);
}

export function targetsOf(files: Files): readonly ScrapeTarget[] {
  const inode = files.peek(TARGETS_FILE);
  return inode ? parseOnce(inode, parseTargets) : [];
}

/** Lists each service at the port that its own settings give. Throws `SystemError`. */
export function discoverTargets(placed: Placed): void {
  const lines = [...placed.world.fleet.services.keys()].flatMap((service) => {
    const text = attempt(() => readSettings(placed, settingsPath(service)));
    const port = typeof text === 'string' && /^[ \t]*port[ \t]*=[ \t]*(\d+)/m.exec(text)?.[1];
    return port ? [`${service} 127.0.0.1:${port}`] : [];
  });
  filesOf(placed).write(TARGETS_FILE, joinLines(lines));
}
