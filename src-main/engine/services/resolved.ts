import { type Bytes, wordsOf } from '../text/bytes.ts';
import { MIB } from '../text/sizes.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { type Placed, readSettings, report, type ServiceKind } from './service.ts';

export const RESOLVED_CONFIG = '/etc/systemd/resolved.conf';

export function flushCaches(placed: Placed): void {
  placed.host.stub?.cache.clear();
  report(placed, 'Flushed all caches.');
}

/** systemd's caching resolver. What it holds is in `Host.stub`, where lookups find it. */
export const resolved: ServiceKind<{ servers: Bytes[]; isCaching: boolean }, null> = {
  program: 'systemd-resolved',
  load(placed) {
    const read = attempt(() => readSettings(placed, RESOLVED_CONFIG));
    const text = read instanceof SystemError ? '' : read;
    return {
      servers: [...text.matchAll(/^DNS=(.*)$/gm)].flatMap(([, list = '']) => wordsOf(list)),
      isCaching: !/^Cache=(no|false|off|0)\s*$/m.test(text),
    };
  },
  start(placed, config) {
    const { host, process } = placed;
    process.memoryBytes = 12 * MIB;
    host.stub = { ...config, pid: process.pid, cache: new Map(), hits: 0, misses: 0 };
    report(placed, `Using system hostname '${host.name}'.`);
    return null;
  },
  onSignal(self, signal) {
    if (signal === 'USR2') flushCaches(self);
    return signal === 'USR2';
  },
};
