import type { ModelOptions, Usage } from '#shared/inference.ts';

const CAUTIOUS_CHARS_PER_TOKEN = 3;
const MOST_CHARS_PER_TOKEN = 4;
/** No tokenizer packs text so tightly: the server has dropped part of the prompt, as Ollama does without a word. */
const TRUNCATED_CHARS_PER_TOKEN = 6;
const SMALLEST_REAL_WINDOW = 2000;
const SHARE_FOR_REPLY = 0.25;
const SAFETY = 0.9;
const SHRINK = 0.6;

/** How much a model can be shown. We have no tokenizer, so this learns from the endpoint's counts and refusals. */
export class ContextWindow {
  readonly #maxTokens: number;
  #tokens: number;
  #charsPerToken = CAUTIOUS_CHARS_PER_TOKEN;
  /** Well below the smallest prompt that was refused. */
  #ceilingChars = Number.POSITIVE_INFINITY;

  constructor({ contextTokens, maxTokens }: ModelOptions) {
    this.#tokens = contextTokens;
    this.#maxTokens = maxTokens;
  }

  /** Some servers count the reply's limit against the window. */
  get limits(): Pick<ModelOptions, 'contextTokens' | 'maxTokens'> {
    const maxTokens = Math.min(this.#maxTokens, Math.ceil(this.#tokens * SHARE_FOR_REPLY));
    return { contextTokens: this.#tokens, maxTokens };
  }

  get roomChars(): number {
    return Math.min(this.#ceilingChars, (this.#tokens - this.limits.maxTokens) * this.#charsPerToken * SAFETY);
  }

  counted(chars: number, { promptTokens, estimated }: Usage): void {
    if (estimated || promptTokens === 0) return;
    const ratio = chars / promptTokens;
    if (ratio > TRUNCATED_CHARS_PER_TOKEN && promptTokens >= SMALLEST_REAL_WINDOW) this.#tokens = promptTokens;
    else this.#charsPerToken = Math.min(Math.max(ratio, 1 / 2), MOST_CHARS_PER_TOKEN);
  }

  /** A prompt of `chars` was refused. `tokens` is the true size of the window, if the refusal said. */
  overflowed(chars: number, tokens: number | undefined): void {
    this.#tokens = tokens ?? Math.ceil(Math.min(this.#tokens * SHRINK, chars / this.#charsPerToken));
    // A server that names a window which the prompt plainly exceeded needs no second guess.
    const isExplained = tokens !== undefined && this.roomChars < chars * SHRINK;
    if (!isExplained) this.#ceilingChars = Math.min(this.#ceilingChars, chars) * SHRINK;
  }
}
