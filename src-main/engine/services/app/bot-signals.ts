import { type Bytes, linesOf } from '../../text/bytes.ts';
import { parseOnce } from '../../world/files/disk.ts';
import { filesOf } from '../service.ts';
import type { App } from './state.ts';

/** The bot scorer sets its memory aside once, for this many. */
export const MOST_SIGNALS = 200;

const countSignals = (text: Bytes): number => linesOf(text).filter((line) => /^\w/.test(line)).length;

/** How many signals the bot scorer's file lists. The app follows the file as it changes. */
export function signalCount(self: App): number {
  const path = self.daemon.config['bots.signals_file'];
  const inode = path === '' ? undefined : filesOf(self).peek(path);
  return inode ? parseOnce(inode, countSignals) : 0;
}

/** The file is made in house, so the code trusts it. */
export const signalsPanic = (self: App): string | undefined =>
  signalCount(self) > MOST_SIGNALS
    ? `thread 'bot-scorer' panicked at src/bots/signals.rs:71:38: called \`Result::unwrap()\` on an \`Err\` value: CapacityError { capacity: ${MOST_SIGNALS} }`
    : undefined;
