import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';

export const ORDER_OPTIONS = {
  checkOrder: { flags: '--check-order', help: 'stop at the first line that is out of order' },
  ignoreOrder: { flags: '--nocheck-order', help: 'do not check the order' },
} as const;

/** Watches two inputs that should be sorted. By default disorder matters only once a line has found no partner. */
export class OrderCheck {
  sawUnpaired = false;
  readonly #reported = new Set<number>();
  readonly #options: { checkOrder: boolean; ignoreOrder: boolean };
  readonly #warn: (message: Bytes) => void;

  constructor(options: { checkOrder: boolean; ignoreOrder: boolean }, warn: (message: Bytes) => void) {
    this.#options = options;
    this.#warn = warn;
  }

  disorder(file: number, message: Bytes): void {
    if (this.#options.checkOrder) throw new CommandError(message);
    if (this.#options.ignoreOrder || !this.sawUnpaired || this.#reported.has(file)) return;
    this.#reported.add(file);
    this.#warn(message);
  }

  finish(): void {
    if (this.#reported.size > 0) throw new CommandError('input is not in sorted order');
  }
}
