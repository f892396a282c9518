import { DrawingFilter, drawingOnly, plainText } from '#shared/escapes.ts';
import type { LiveEvent } from '#shared/events.ts';
import type { Prompt } from '#shared/terminal.ts';
import { clockTime } from '#shared/time.ts';
import { fitted } from '../output.ts';
import type { Console } from './console.ts';

const BOLD_RED = '\x1b[1;31m';
const GREEN = '\x1b[32m';
const CYAN = '\x1b[36m';
const RESET = '\x1b[0m';

/** What the app shows in its panels, as a line for the terminal. The player's own doings are not repeated to them. */
function noticeOf(event: LiveEvent): string | null {
  const coloured = (colour: string, text: string): string => `${colour}${fitted(plainText(text))}${RESET}\n`;
  if (event.type === 'guide') {
    const { number, of, say, command } = event.guide;
    // A command stays on one line, so that it can be copied.
    const suggestion = command === null ? '' : `  Try: ${plainText(command)}\n`;
    return coloured(CYAN, `[guide ${number}/${of}] ${say.trim()}`) + suggestion;
  }
  if (event.type !== 'timeline') return null;
  const line = `[${clockTime(event.at)} ${event.kind}] ${event.text}`;
  if (event.kind === 'alert') return coloured(BOLD_RED, line);
  if (event.kind === 'recovery') return coloured(GREEN, line);
  return event.step === null && (event.kind === 'hint' || event.kind === 'escalation') ? coloured(CYAN, line) : null;
}

/** Shows one terminal's events on a console, with notices kept back until they would not break into any output. */
export class View {
  readonly #console: Console;
  readonly #terminal: number;
  readonly #narrated: boolean;
  readonly #filter = new DrawingFilter();
  #notices = '';
  #midLine = false;
  #prompt: Prompt = { kind: 'busy' };

  constructor(console: Console, terminal: number, narrated: boolean) {
    this.#console = console;
    this.#terminal = terminal;
    this.#narrated = narrated;
  }

  get prompt(): Prompt {
    return this.#prompt;
  }

  show(event: LiveEvent): void {
    const notice = this.#narrated ? noticeOf(event) : null;
    if (notice !== null) this.notify(notice);
    if (!('terminal' in event) || event.terminal !== this.#terminal) return;
    if (event.type === 'prompt') this.#ask(event.prompt);
    else if (event.type !== 'step') this.#print(this.#filter.pass(event.text));
  }

  notify(text: string): void {
    this.#notices += text;
    if (this.#prompt.kind === 'line') this.#flushNotices();
  }

  #ask(prompt: Prompt): void {
    this.#prompt = prompt;
    if (prompt.kind === 'line') this.#flushNotices();
    this.#console.prompt(prompt.kind === 'line' ? { ...prompt, text: drawingOnly(prompt.text) } : prompt);
  }

  #flushNotices(): void {
    if (this.#notices !== '') this.#print(`${this.#midLine ? '\n' : ''}${this.#notices}`);
    this.#notices = '';
  }

  #print(text: string): void {
    if (text === '') return;
    this.#midLine = !text.endsWith('\n');
    this.#console.output(text);
  }
}
