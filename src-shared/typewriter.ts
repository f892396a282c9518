import { DrawingFilter, drawingOnly, visibleText } from './escapes.ts';
import type { EpisodeEvent } from './events.ts';
import type { Input, Prompt, TerminalId } from './terminal.ts';

/** Text that is safe for any terminal. Lines end in a bare line feed. */
export interface Stroke {
  text: string;
  /** It belongs on the screen of a program such as `top`, and leaves nothing in the scrollback. */
  isFullScreen: boolean;
}

const SCREEN_SWITCH = /\x1b\[\?1049([hl])/;
const SIGNAL_ECHO = { INT: '^C', TSTP: '^Z', EOF: '' } as const;
const ENDS_ROW = /(?:[\r\n]|\x1b\[H)(?:\x1b\[[\d;:?]*[A-Za-z])*$/;
const ONLY_ESCAPES = /^(?:\x1b\[[\d;:?]*[A-Za-z])*$/;

export function terminalOf(event: EpisodeEvent): TerminalId | undefined {
  const subject = event.type === 'input' ? event.input : event;
  return 'terminal' in subject ? subject.terminal : undefined;
}

/** Turns the recorded events of one terminal into what stays on it. A prompt is typed out only once it is answered. */
export class Typewriter {
  readonly #filter = new DrawingFilter();
  #prompt: Prompt | null = null;
  #midRow = false;
  #isFullScreen = false;

  get isFullScreen(): boolean {
    return this.#isFullScreen;
  }

  /** The prompt that waits for a line, on a row of its own. */
  get waiting(): string {
    return this.#prompt?.kind === 'line' ? `${this.#midRow ? '\n' : ''}${drawingOnly(this.#prompt.text)}` : '';
  }

  type(event: EpisodeEvent): Stroke[] {
    if (event.type === 'output') return this.#print(this.#filter.pass(event.text));
    if (event.type === 'input') return this.#print(this.#echo(event.input));
    if (event.type === 'prompt') {
      this.#prompt = event.prompt;
      // A program that was killed may not have given the screen back.
      if (event.prompt.kind === 'line') this.#isFullScreen = false;
    }
    return [];
  }

  #echo(input: Input): string {
    if (input.kind !== 'line' && input.kind !== 'signal') return '';
    const typed = input.kind === 'line' ? visibleText(input.text) : SIGNAL_ECHO[input.signal];
    if (this.#prompt?.kind !== 'line') return input.kind === 'signal' && this.#prompt?.kind !== 'keys' ? typed : '';
    const row = `${this.waiting}${typed}\n`;
    this.#prompt = null;
    return row;
  }

  #print(output: string): Stroke[] {
    const strokes: Stroke[] = [];
    for (const [index, text] of output.split(SCREEN_SWITCH).entries()) {
      if (index % 2 === 1) this.#isFullScreen = text === 'h';
      else if (text !== '') {
        strokes.push({ text, isFullScreen: this.#isFullScreen });
        if (!this.#isFullScreen && !ONLY_ESCAPES.test(text)) this.#midRow = !ENDS_ROW.test(text.slice(-200));
        else if (!this.#isFullScreen && text.includes('\x1b[H')) this.#midRow = false;
      }
    }
    return strokes;
  }
}
