import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { humanSize, KIB, MIB, parseSize } from '../../text/sizes.ts';

/** The unit in which `ls`, `du` and `df` print sizes. `bytes` is 0 when each size picks its own. */
export interface SizeUnit {
  bytes: number;
  format(size: number): string;
}

export const unitOf = (bytes: number, suffix = ''): SizeUnit => ({
  bytes,
  format: (size) => `${Math.ceil(size / bytes)}${suffix}`,
});

const NAMED_UNITS: ReadonlyMap<PropertyKey, SizeUnit> = new Map([
  ['human', { bytes: 0, format: (size) => humanSize(size) }],
  ['si', { bytes: 0, format: (size) => humanSize(size, 1000).replace('K', 'k') }],
  ['bytes', unitOf(1)],
  ['kibibytes', unitOf(KIB)],
  ['mebibytes', unitOf(MIB)],
]);

function blockSizeUnit(text: Bytes): SizeUnit {
  const isSuffix = !/^\d/.test(text);
  const bytes = parseSize(isSuffix ? `1${text}` : text);
  if (!bytes || text === '') throw new CommandError(`invalid --block-size argument '${text}'`);
  return unitOf(bytes, isSuffix ? text.replace(/^[a-z]/, (letter) => letter.toUpperCase()).replace('KB', 'kB') : '');
}

/** The last of the options named `human`, `si`, `bytes`, `kibibytes`, `mebibytes` and `blockSize`. */
export function sizeUnitIn(given: readonly { name: PropertyKey; value: Bytes }[]): SizeUnit | undefined {
  const units = given.map(({ name, value }) => (name === 'blockSize' ? blockSizeUnit(value) : NAMED_UNITS.get(name)));
  return units.findLast((unit) => unit !== undefined);
}
