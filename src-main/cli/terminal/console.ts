import type { Completion, Input, Prompt } from '#shared/terminal.ts';

/** What a console may do with the one simulated terminal that it shows. */
export interface Seat {
  terminal: number;
  send(input: Input): void;
  complete(beforeCursor: string): Completion;
  leave(): void;
}

/** The real end of a simulated terminal: a keyboard and screen, or a pair of pipes. All text given to it is safe. */
export interface Console {
  output(text: string): void;
  prompt(prompt: Prompt): void;
  /** The last input never reached the engine, so the same prompt stands. */
  refused(): void;
  /** Shows an input of an earlier sitting. */
  replay(input: Input): void;
  /** The past has been shown, so input may begin. */
  start(): void;
  close(): void;
}
