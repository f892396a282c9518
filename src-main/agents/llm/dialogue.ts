import type { Message, Prompt } from '#shared/inference.ts';
import { preview } from '../../inference/failures.ts';
import type { Action, Observation } from '../agent.ts';
import { type Manner, observationText, RUN_TOOL, systemPrompt, turnMessages } from './prompt.ts';

const LONGEST_RESULT_CHARS = 8000;
const SHORTEST_RESULT_CHARS = 400;
const LISTED_COMMANDS = 30;
const LISTED_COMMAND_CHARS = 100;
/** Forgetting much at once keeps the start of the prompt the same for many turns, which a server can cache. */
const FILL_AFTER_FORGETTING = 0.6;

interface Turn {
  /** What led to the action. */
  seen: string;
  action: Action;
}

export const sizeOf = (prompt: Prompt): number => JSON.stringify(prompt).length;

/** Keeps both ends: a table has its heading at the start, and a log its news at the end. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = Math.floor(length / 3);
  const cut = `${text.slice(0, head)}\n[${text.length - length} characters left out]\n${text.slice(head - length)}`;
  return cut.toWellFormed();
}

/** One seat's turns so far, and the prompt that they make. */
export class Dialogue {
  readonly #turns: Turn[] = [];
  #remark = '';
  /** How many of the oldest turns are no longer shown. */
  #forgotten = 0;

  /** `remark` is told with the action's result. */
  add(observation: Observation, action: Action, remark = ''): void {
    this.#turns.push({ seen: this.#textOf(observation), action });
    this.#remark = remark;
  }

  /** Within `roomChars` if at all possible. The page and the last turn always stay. */
  prompt(observation: Observation, manner: Manner, roomChars: number = Number.POSITIVE_INFINITY): Prompt {
    const seen = [...this.#turns.map((turn) => turn.seen), this.#textOf(observation)];
    const resultChars = Math.max(SHORTEST_RESULT_CHARS, Math.min(LONGEST_RESULT_CHARS, Math.floor(roomChars / 5)));
    const results = seen.map((text) => clipped(text, resultChars));
    const build = (): Prompt => ({
      messages: [
        { role: 'system', content: systemPrompt(observation.briefing, observation.seat, manner) },
        { role: 'user', content: clipped(seen[0] ?? '', 2 * resultChars) + this.#summary(resultChars) },
        ...this.#remembered(results, manner),
      ],
      tools: manner === 'tool' ? [RUN_TOOL] : [],
    });
    if (sizeOf(build()) > roomChars) {
      const last = this.#turns.length - 1;
      while (this.#forgotten < last && sizeOf(build()) > roomChars * FILL_AFTER_FORGETTING) this.#forgotten++;
    }
    return build();
  }

  #textOf(observation: Observation): string {
    return `${this.#remark}\n${observationText(observation, this.#turns.at(-1)?.action)}`.replace(/^\n/, '');
  }

  #remembered(results: readonly string[], manner: Manner): Message[] {
    return this.#turns.slice(this.#forgotten).flatMap(({ action }, index) => {
      const turn = this.#forgotten + index + 1;
      return turnMessages(action, results[turn] ?? '', turn, manner);
    });
  }

  #summary(length: number): string {
    if (this.#forgotten === 0) return '';
    const commands = this.#turns
      .slice(0, this.#forgotten)
      .slice(-LISTED_COMMANDS)
      .map(({ action }) => `$ ${preview(action.command, LISTED_COMMAND_CHARS)}`);
    const heading = `Your first ${this.#forgotten} commands are left out to save room. The latest of them were:`;
    return `\n\n${heading}\n${clipped(commands.join('\n'), length)}`;
  }
}
