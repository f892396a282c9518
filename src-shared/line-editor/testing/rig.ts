import { Unicode11Addon } from '@xterm/addon-unicode11';
import headless from '@xterm/headless';
import type { Prompt } from '../../terminal.ts';
import { LineEditor } from '../line-editor.ts';

export function linePrompt(text = '$ ', program = 'bash', continuation = false): Prompt {
  return { kind: 'line', text, program, continuation };
}

export function paste(text: string): string {
  return `\x1b[200~${text}\x1b[201~`;
}

/** A line editor at a prompt, drawing on a real terminal emulator. */
export function rig({ columns = 20, rows = 8, words = [] as string[] } = {}) {
  const terminal = new headless.Terminal({ cols: columns, rows, allowProposedApi: true });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  const sent: string[] = [];
  const editor = new LineEditor({
    columns,
    rows,
    write: (data) => terminal.write(data),
    onLine: (text) => sent.push(text),
    onSignal: (signal) => sent.push(`<${signal}>`),
    onKey: (key) => sent.push(`[${key}]`),
    complete: async (beforeCursor) => {
      const start = beforeCursor.lastIndexOf(' ') + 1;
      return { start, candidates: words.filter((word) => word.startsWith(beforeCursor.slice(start))) };
    },
  });
  editor.prompt(linePrompt());

  async function settle(): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    await new Promise<void>((resolve) => terminal.write('', resolve));
  }

  /** The scrollback and the screen, with wrapped rows joined as a copy joins them. */
  async function lines(): Promise<string[]> {
    await settle();
    const buffer = terminal.buffer.active;
    let text = '';
    for (let index = 0; index < buffer.length; index++) {
      const row = buffer.getLine(index);
      text += (index === 0 || row?.isWrapped ? '' : '\n') + row?.translateToString(true);
    }
    return text.trimEnd().split('\n');
  }

  async function cursor(): Promise<[column: number, row: number]> {
    await settle();
    return [terminal.buffer.active.cursorX, terminal.buffer.active.cursorY];
  }

  async function resize(newColumns: number): Promise<void> {
    editor.conceal();
    await settle();
    terminal.resize(newColumns, rows);
    editor.resize(newColumns, rows);
  }

  function enter(...commands: string[]): void {
    for (const command of commands) {
      editor.feed(`${command}\r`);
      editor.prompt(linePrompt());
    }
  }

  return { editor, terminal, sent, lines, cursor, resize, enter };
}
