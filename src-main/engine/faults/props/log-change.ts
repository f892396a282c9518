import { strftime } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import type { Stage } from '../stage.ts';

/** Adds to a host's change log, which stays in order of time. */
export function logChange({ files }: Stage, time: number, change: string): void {
  const lines = files.peek(CHANGE_LOG) ? (files.read(CHANGE_LOG).match(/.*\n/g) ?? []) : [];
  files.write(CHANGE_LOG, [...lines, `${strftime('%FT%TZ', time)} ${change}\n`].sort().join(''));
}
