import type { Proc } from '../../kernel/proc.ts';
import type { Bytes } from '../../text/bytes.ts';
import { strftime } from '../../text/time.ts';
import { KERNEL_RELEASE } from '../../world/procfs/platform.ts';

const STAMP_WIDTH = 11;

/** The line that every tool of sysstat begins with. */
export const banner = ({ world, host }: Proc): Bytes =>
  `Linux ${KERNEL_RELEASE} (${host.name}) \t${strftime('%D', world.now)} \t_x86_64_\t(${host.cores} CPU)\n`;

/** What starts a row: a time, or for undefined the label of the closing averages. */
export const rowStamp = (time: number | undefined): Bytes =>
  (time === undefined ? 'Average:' : strftime('%T', time)).padEnd(STAMP_WIDTH);

export const percentCell = (share: number): Bytes => (100 * share).toFixed(2).padStart(8);
