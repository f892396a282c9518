import type { Gauge } from '#shared/panels.ts';
import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { availableBytes, usedShare } from '../../world/files/disk.ts';
import type { Host } from '../../world/world.ts';
import type { Problem } from './role.ts';

/** What a service needs free to begin a write. */
const HEADROOM_BYTES = 64 * MIB;

export function usedShareOf(host: Host, mountPath: Bytes): number {
  const mount = host.disk.mounts.get(mountPath);
  return mount ? usedShare(mount) : 0;
}

/** Why a service cannot write `what` to its own volume. */
export function volumeProblem(host: Host, mountPath: Bytes, what: string): Problem | undefined {
  const mount = host.disk.mounts.get(mountPath);
  if (mount?.readOnly) return { status: 503, message: `cannot write ${what} to ${mountPath}: read-only file system` };
  if (!mount || availableBytes(mount) >= HEADROOM_BYTES) return undefined;
  return { status: 507, message: `cannot write ${what} to ${mountPath}: no space left on device` };
}

export const volumeGauge = (host: Host, mountPath: Bytes): Gauge => ({
  name: 'Disk used',
  value: Math.ceil(usedShareOf(host, mountPath) * 100),
  unit: '%',
  limit: 100,
});
