import { isatty } from 'node:tty';
import { STDERR, write } from './output.ts';

const WIDTH = 30;
const ERASE_LINE = '\r\x1b[K';

/** Rewrites one line on standard error, if a person is there to see it. */
export function showStatus(text: string): void {
  if (isatty(STDERR)) write(STDERR, ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
}

/** The bar is gone once all is done. */
export function showProgress(done: number, total: number): void {
  const filled = Math.floor((WIDTH * done) / Math.max(1, total));
  const bar = `[${'#'.repeat(filled).padEnd(WIDTH, '-')}] ${done} of ${total}`;
  showStatus(done < total ? bar : '');
}

/** Runs work that Ctrl-C or SIGTERM should stop in good order. Gives undefined if one did. */
export async function interruptibly<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  process.on('SIGINT', stop).on('SIGTERM', stop);
  try {
    return await work(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    // One Ctrl-C may come twice, from the terminal and from a launcher, and the second must not cut off the report.
    if (!controller.signal.aborted) process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}
