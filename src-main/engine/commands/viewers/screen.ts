import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import type { Terminal } from '../../kernel/terminal.ts';
import type { Bytes } from '../../text/bytes.ts';

const ENTER = '\x1b[?1049h\x1b[?25l';
const LEAVE = '\x1b[?25h\x1b[?1049l';

export const inverse = (text: Bytes): Bytes => `\x1b[7m${text}\x1b[27m`;

/** Runs a full-screen program on the alternate screen, and gives the terminal back however it ends. */
export function* fullScreen<Result>(proc: Proc, terminal: Terminal, program: Run<Result>): Run<Result> {
  proc.print(ENTER);
  try {
    return yield* program;
  } finally {
    terminal.stopReadingKeys();
    // A job that has hit the work limit can print nothing more, and the screen must still be restored.
    terminal.notify(LEAVE);
  }
}

/** Replaces the screen with rows that are no wider than it. */
export function drawPage(proc: Proc, terminal: Terminal, rows: readonly Bytes[]): void {
  const drawn = Array.from({ length: terminal.rows }, (_, index) => `\x1b[${index + 1}H\x1b[2K${rows[index] ?? ''}`);
  proc.print(drawn.join(''));
}
