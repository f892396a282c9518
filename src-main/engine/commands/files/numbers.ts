import type { Inode, Mount } from '../../world/files/disk.ts';

/** A device's major and minor numbers. */
export type DeviceNumbers = readonly [major: number, minor: number];

const CHARACTER_DEVICES: ReadonlyMap<string, DeviceNumbers> = new Map([
  ['null', [1, 3]],
  ['zero', [1, 5]],
  ['full', [1, 7]],
  ['random', [1, 8]],
  ['tty', [5, 0]],
]);

export const numbersOfDevice = (inode: Inode): DeviceNumbers =>
  (inode.kind === 'device' && CHARACTER_DEVICES.get(inode.target)) || [0, 0];

/** Each disk has sixteen minor numbers. File systems that are on no disk have major number 0. */
export function numbersOfMount({ device, path }: Pick<Mount, 'device' | 'path'>): DeviceNumbers {
  const [, driver, letter, partition] = /^\/dev\/([sv])d([a-z])(\d*)$/.exec(device) ?? [];
  if (!letter) return [0, 17 + (path.charCodeAt(1) % 16)];
  return [driver === 's' ? 8 : 254, (letter.charCodeAt(0) - 'a'.charCodeAt(0)) * 16 + Number(partition)];
}
