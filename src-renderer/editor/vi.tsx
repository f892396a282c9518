import './editor.css';
import { defaultKeymap, insertTab } from '@codemirror/commands';
import { type Extension, Facet } from '@codemirror/state';
import { keymap, lineNumbers } from '@codemirror/view';
import { Vim, vim } from '@replit/codemirror-vim';
import { type ReactNode, useRef, useState } from 'react';
import { type EditorProps, useBuffer } from './buffer.ts';

const EX_COMMANDS = { write: 'w', wall: 'wa', wq: 'wq', wqall: 'wqa', xit: 'x', quit: 'q', qall: 'qa' } as const;
type ExCommand = keyof typeof EX_COMMANDS;
type ExHandler = (command: ExCommand, argument: string) => void;

/** Ex commands are defined for the whole page, so each one asks its own editor what to do. */
const exHandler = Facet.define<ExHandler>();

for (const [name, short] of Object.entries(EX_COMMANDS) as [ExCommand, string][]) {
  Vim.defineEx(name, short, (editor, { argString }) => {
    for (const handle of editor.cm6.state.facet(exHandler)) handle(name, argString?.trim() ?? '');
  });
}
Vim.map('ZZ', ':x<CR>', 'normal');
Vim.map('ZQ', ':q!<CR>', 'normal');

function viKeys(handle: ExHandler): Extension {
  const typing = keymap.of([{ key: 'Tab', run: insertTab }, ...defaultKeymap]);
  return [vim({ status: true }), typing, lineNumbers(), exHandler.of(handle)];
}

export function Vi(props: EditorProps): ReactNode {
  const { file, onEdit } = props;
  const [complaint, setComplaint] = useState<string | null>(null);
  const latest = useRef(run);
  latest.current = run;
  const buffer = useBuffer(props, () => viKeys((command, argument) => latest.current(command, argument)));

  function run(command: ExCommand, argument: string): void {
    const forced = argument.startsWith('!');
    const target = argument.replace(/^!\s*/, '');
    const onlyQuits = command === 'quit' || command === 'qall' || (command === 'xit' && !buffer.modified);
    setComplaint(null);
    if (target !== '' && target !== '%' && target !== file.path) {
      setComplaint('Writing to another file or a command is not simulated. To save as root, use sudo vi.');
    } else if (!onlyQuits) {
      onEdit({ text: buffer.text(), quit: command !== 'write' && command !== 'wall' });
    } else if (buffer.modified && !forced) {
      setComplaint('E37: No write since last change (add ! to override)');
    } else {
      onEdit({ quit: true });
    }
  }

  return (
    <section className="editor" aria-label={`vi ${file.path}`}>
      <header className="editor-title">
        <span className="truncate grow">
          {file.path}
          {buffer.modified && ' [+]'}
        </span>
        <span className="muted">i insert · Esc :wq save and quit · :q! discard</span>
      </header>
      <div ref={buffer.box} className="editor-buffer" />
      <output className={`editor-status ${complaint || file.failed ? 'bad' : ''}`}>{complaint ?? file.message}</output>
    </section>
  );
}
