import { Dice } from '../world/chance.ts';
import { SystemError } from '../world/errno.ts';
import { block } from '../world/files/content.ts';
import { absolutePath } from '../world/files/paths.ts';
import type { Proc } from './proc.ts';
import { ContentStream, EndlessStream, SinkStream, type Stream } from './streams.ts';

const STANDARD_DESCRIPTORS: Readonly<Record<string, number>> = { '/dev/stdin': 0, '/dev/stdout': 1, '/dev/stderr': 2 };
const PAGE_BYTES = 4096;
const ZEROS = block('\0'.repeat(PAGE_BYTES), 65_536);

/** The stream that a path such as /dev/stderr or /dev/fd/63 stands for in this process. */
export function descriptorNamed(proc: Proc, path: string): Stream | undefined {
  if (!path.includes('dev/')) return undefined;
  const absolute = absolutePath(proc.process.cwd, path);
  const fd = STANDARD_DESCRIPTORS[absolute] ?? /^\/dev\/fd\/(\d+)$/.exec(absolute)?.[1];
  return fd === undefined ? undefined : proc.descriptors.get(Number(fd));
}

function randomBytes(proc: Proc): Stream {
  const dice = new Dice(proc.world.seed, `urandom ${proc.process.pid} ${proc.world.now}`);
  return new EndlessStream(() => {
    proc.spend(PAGE_BYTES);
    return String.fromCharCode(...Array.from({ length: PAGE_BYTES }, () => dice.between(0, 255)));
  });
}

export function openDevice(proc: Proc, device: string): Stream {
  if (device === 'null') return new ContentStream();
  if (device === 'zero') return new EndlessStream(() => ZEROS);
  if (device === 'random') return randomBytes(proc);
  if (device === 'tty' && proc.terminal) return proc.terminal.stream;
  if (device !== 'full') throw new SystemError('ENXIO');
  return new SinkStream(() => {
    throw new SystemError('ENOSPC');
  });
}
