// Jumps are not Errors: they are frequent, and a stack trace would cost more than the command that made them.

/** `exit`, or a failure under `set -e`. */
export class ShellExit {
  readonly status: number;

  constructor(status: number) {
    this.status = status;
  }
}

export class Return {
  readonly status: number;

  constructor(status: number) {
    this.status = status;
  }
}

export class LoopJump {
  readonly kind: 'break' | 'continue';
  /** How many loops are still to be left. */
  levels: number;

  constructor(kind: 'break' | 'continue', levels: number) {
    this.kind = kind;
    this.levels = levels;
  }
}

/** A bad expansion or assignment. It abandons the rest of the line, but only fails a builtin that meets it. */
export class ShellError extends Error {}

/** An unset variable under `set -u` or `${name:?}`. It ends a shell that is not interactive. */
export class FatalError extends ShellError {}
