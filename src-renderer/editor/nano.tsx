import './editor.css';
import {
  cursorLineEnd,
  cursorLineStart,
  insertNewline,
  insertTab,
  redo,
  standardKeymap,
  undo,
} from '@codemirror/commands';
import { type EditorView, keymap } from '@codemirror/view';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { type EditorProps, useBuffer } from './buffer.ts';
import { CutBuffer, goToLine, location, search } from './nano-commands.ts';

/** What the status line is asking for. With no `answer` it takes no text, only its shortcuts. */
interface Question {
  label: string;
  initial?: string;
  answer?(text: string, view: EditorView): void;
  shortcuts?: Shortcut[];
}

type Shortcut = [keys: string, label: string, run: (view: EditorView) => void];

const TYPING = keymap.of([
  { key: 'Enter', run: insertNewline },
  { key: 'Tab', run: insertTab },
  { key: 'Ctrl-a', run: cursorLineStart, preventDefault: true },
  { key: 'Ctrl-e', run: cursorLineEnd, preventDefault: true },
  ...standardKeymap,
]);
const SYNONYMS = new Map([
  ['Escape', '^C'],
  ['^F', '^W'],
  ['^_', '^/'],
]);

/** The key in nano's notation, such as `^X` or `M-U`. */
function nameOf({ key, ctrlKey, altKey, shiftKey }: KeyboardEvent): string {
  const copiesOrPastes = ctrlKey && shiftKey && /^[a-z]$/i.test(key);
  if (copiesOrPastes) return '';
  const base = key.length === 1 ? key.toUpperCase() : key;
  const name = `${ctrlKey ? '^' : ''}${altKey ? 'M-' : ''}${base}`;
  return SYNONYMS.get(name) ?? name;
}

function QuestionLine({ question, onAnswer }: { question: Question; onAnswer(text: string): void }): ReactNode {
  return (
    <label className="editor-status editor-question">
      {question.label}
      <input
        // biome-ignore lint/a11y/noAutofocus: the player has just asked for this prompt.
        autoFocus
        defaultValue={question.initial}
        readOnly={!question.answer}
        spellCheck={false}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !question.answer) return;
          event.preventDefault();
          onAnswer(event.currentTarget.value);
        }}
      />
    </label>
  );
}

export function Nano(props: EditorProps): ReactNode {
  const { file, onEdit } = props;
  const buffer = useBuffer(props, () => TYPING);
  const [cutBuffer] = useState(() => new CutBuffer());
  const [question, setQuestion] = useState<Question | null>(null);
  /** Null leaves the status line to the engine's last message. */
  const [remark, setRemark] = useState<string | null>(null);
  const lastQuery = useRef('');

  function save(quit: boolean): void {
    setRemark(null);
    onEdit({ text: buffer.text(), quit });
  }

  function writeOut(quit: boolean): void {
    const answer = (path: string): void =>
      path === file.path ? save(quit) : setRemark('Writing to another file is not simulated');
    setQuestion({ label: 'File Name to Write:', initial: file.path, answer });
  }

  function exit(): void {
    const leave = (): void => onEdit({ quit: true });
    const shortcuts: Shortcut[] = [
      ['Y', 'Yes', () => writeOut(true)],
      ['N', 'No', leave],
    ];
    if (buffer.modified) setQuestion({ label: 'Save modified buffer?', shortcuts });
    else leave();
  }

  function find(query: string, view: EditorView): void {
    lastQuery.current = query || lastQuery.current;
    setRemark(lastQuery.current ? search(view, lastQuery.current) : 'Cancelled');
  }

  const jump = (line: string, view: EditorView): void => setRemark(goToLine(view, line));
  const searchLabel = lastQuery.current ? `Search [${lastQuery.current}]:` : 'Search:';
  const editing: Shortcut[] = [
    ['^S', 'Save', () => save(false)],
    ['^X', 'Exit', exit],
    ['^O', 'Write Out', () => writeOut(false)],
    ['^W', 'Where Is', () => setQuestion({ label: searchLabel, answer: find })],
    ['^K', 'Cut', (view) => cutBuffer.cut(view)],
    ['^U', 'Paste', (view) => cutBuffer.paste(view)],
    ['^C', 'Location', (view) => setRemark(location(view))],
    ['^/', 'Go To Line', () => setQuestion({ label: 'Enter line number:', answer: jump })],
    ['M-U', 'Undo', undo],
    ['M-E', 'Redo', redo],
  ];
  const cancel: Shortcut = ['^C', 'Cancel', () => setRemark('Cancelled')];
  const shortcuts = question ? [...(question.shortcuts ?? []), cancel] : editing;

  function perform(run: (view: EditorView) => void): void {
    const view = buffer.view.current;
    if (!view) return;
    setQuestion(null);
    view.focus();
    run(view);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const shortcut = shortcuts.find(([keys]) => keys === nameOf(event));
    if (!shortcut) return;
    event.preventDefault();
    event.stopPropagation();
    perform(shortcut[2]);
  }

  const message = remark ?? file.message;
  return (
    <section className="editor" aria-label={`nano ${file.path}`} onKeyDownCapture={onKeyDown}>
      <header className="editor-title">
        <span className="truncate grow">{file.path}</span>
        <span>{buffer.modified && 'Modified'}</span>
      </header>
      <div ref={buffer.box} className="editor-buffer" />
      {question ? (
        <QuestionLine
          key={question.label}
          question={question}
          onAnswer={(text) => perform((view) => question.answer?.(text, view))}
        />
      ) : (
        <output className={`editor-status ${remark === null && file.failed ? 'bad' : ''}`}>{message}</output>
      )}
      <div className="editor-shortcuts">
        {shortcuts.map(([keys, label, run]) => (
          <button key={keys} type="button" onClick={() => perform(run)}>
            <b>{keys}</b> {label}
          </button>
        ))}
      </div>
    </section>
  );
}
