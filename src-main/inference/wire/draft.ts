import type { CallProgress, ModelOptions, Prompt, Reply, ToolCall, Usage } from '#shared/inference.ts';

export const CHARS_PER_TOKEN = 4;

const OPEN = '<think>';
const CLOSE = '</think>';

export interface Question extends Prompt {
  model: string;
  options: ModelOptions;
}

/** Parts inline reasoning from the answer. Some templates open the block themselves, so that only its end is seen. */
function split(content: string): { text: string; reasoning: string } {
  const start = content.trimStart();
  const isOpen = start.startsWith(OPEN);
  const rest = isOpen ? start.slice(OPEN.length) : content;
  const end = rest.indexOf(CLOSE);
  if (end >= 0) return { reasoning: rest.slice(0, end), text: rest.slice(end + CLOSE.length) };
  return isOpen ? { reasoning: rest, text: '' } : { reasoning: '', text: rest };
}

/** A reply as it arrives, in either API. */
export class Draft {
  finishReason: string | undefined;
  usage: Usage | undefined;
  /** What the endpoint says went wrong, in whatever shape. */
  error: unknown;
  #content = '';
  #reasoning = '';
  /** Content that may be the start of a tag, and so has not been told yet. */
  #held = '';
  #isThinking = false;
  readonly #calls = new Map<number, ToolCall>();
  readonly #tell: (progress: CallProgress) => void;

  constructor(tell: (progress: CallProgress) => void) {
    this.#tell = tell;
  }

  get isEmpty(): boolean {
    return this.#content === '' && this.#reasoning === '' && this.#calls.size === 0;
  }

  addReasoning(text: string): void {
    this.#reasoning += text;
    if (text) this.#tell({ kind: 'reasoning', text });
  }

  addContent(text: string): void {
    this.#content += text;
    const pending = this.#held + text;
    const tail = pending.slice(Math.max(0, pending.lastIndexOf('<')));
    this.#held = [OPEN, CLOSE].some((tag) => tag !== tail && tag.startsWith(tail)) ? tail : '';
    for (const piece of pending.slice(0, pending.length - this.#held.length).split(/(<\/?think>)/)) {
      if (piece === OPEN || piece === CLOSE) this.#isThinking = piece === OPEN;
      else if (piece) this.#tell({ kind: this.#isThinking ? 'reasoning' : 'text', text: piece });
    }
  }

  addToCall(index: number, id: string, name: string, fragment: string): void {
    const known = this.#calls.get(index);
    this.#calls.set(index, {
      id: known?.id || id,
      type: 'function',
      function: { name: known?.function.name || name, arguments: (known?.function.arguments ?? '') + fragment },
    });
  }

  /** `clean` is applied to all that the endpoint wrote. */
  reply({ messages, tools }: Prompt, clean: (text: string) => string): Reply {
    const { text, reasoning } = split(this.#content);
    const calls = [...this.#calls.values()];
    const written = this.#content + this.#reasoning + calls.map((call) => call.function.arguments).join('');
    return {
      text: clean(text.trim()),
      reasoning: clean((this.#reasoning + reasoning).trim()),
      toolCalls: calls.map(({ id, type, function: { name, arguments: given } }) => ({
        id: clean(id),
        type,
        function: { name: clean(name), arguments: clean(given) },
      })),
      finishReason: clean(this.finishReason ?? ''),
      usage: this.usage ?? {
        promptTokens: Math.ceil(JSON.stringify([messages, tools]).length / CHARS_PER_TOKEN),
        completionTokens: Math.ceil(written.length / CHARS_PER_TOKEN),
        estimated: true,
      },
    };
  }
}
