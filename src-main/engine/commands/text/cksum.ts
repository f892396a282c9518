import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { eachInput } from '../operands.ts';

const POLYNOMIAL = 0x04c11db7;

/** POSIX's CRC takes the high bit first, so it is not the CRC-32 of gzip. */
const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ POLYNOMIAL : crc << 1;
  return crc;
});

const withByte = (crc: number, byte: number): number => (crc << 8) ^ (TABLE[(crc >>> 24) ^ byte] ?? 0);

export const cksum = defineCommand({
  name: 'cksum',
  summary: 'print the CRC and size of files',
  usage: '[FILE]...',
  options: {},
  notSimulated: `-a --algorithm -c --check -l --length --tag --untagged -z --zero --ignore-missing --quiet --status
    --strict -w --warn --debug`,
  *run(proc, { operands }): Run {
    const allRead = yield* eachInput(proc, operands, function* (input, path) {
      let crc = 0;
      let size = 0;
      for (let chunk = yield* input.chunk(); chunk !== null; chunk = yield* input.chunk()) {
        for (let at = 0; at < chunk.length; at++) crc = withByte(crc, chunk.charCodeAt(at));
        size += chunk.length;
      }
      for (let rest = size; rest > 0; rest = Math.floor(rest / 256)) crc = withByte(crc, rest % 256);
      proc.print(`${~crc >>> 0} ${size}${operands.length > 0 ? ` ${path}` : ''}\n`);
    });
    return allRead ? 0 : 1;
  },
});
