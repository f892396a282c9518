import { history } from '@codemirror/commands';
import { EditorState, type Extension } from '@codemirror/state';
import { drawSelection, EditorView, highlightSpecialChars } from '@codemirror/view';
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { OpenFile } from '../episode/scene.ts';

export interface EditorProps {
  file: OpenFile;
  /** Names this visit to the file, so that unsaved text outlives a reload or a restart. */
  draftKey: string;
  onEdit(request: { text?: string; quit: boolean }): void;
}

export interface EditorBuffer {
  box: RefObject<HTMLDivElement | null>;
  view: RefObject<EditorView | null>;
  modified: boolean;
  /** The buffer as it would be saved. */
  text(): string;
}

/** vi hides a file's last newline. nano shows an empty line after it. */
function toDocument(text: string, { flavour }: OpenFile): string {
  return flavour === 'vi' ? text.replace(/\n$/, '') : text;
}

function toText(document: string, { flavour }: OpenFile): string {
  const complete = document === '' || (flavour === 'nano' && document.endsWith('\n'));
  return complete ? document : `${document}\n`;
}

/** Mounts CodeMirror on the file. The buffer is the player's from then on: no answer from the engine replaces it. */
export function useBuffer({ file, draftKey }: EditorProps, keys: () => Extension): EditorBuffer {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [document, setDocument] = useState(() => localStorage.getItem(draftKey) ?? toDocument(file.submitted, file));

  const create = useEffectEvent((parent: HTMLElement) => {
    const remember = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      setDocument(state.doc.toString());
      localStorage.setItem(draftKey, state.doc.toString());
    });
    const extensions = [
      keys(),
      history(),
      drawSelection({ cursorBlinkRate: 0 }),
      highlightSpecialChars(),
      remember,
      // Carriage returns stay as they are, and visible: one may be the very fault.
      EditorState.lineSeparator.of('\n'),
      EditorState.tabSize.of(8),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': `Contents of ${file.path}`, tabindex: '0' }),
    ];
    return new EditorView({ doc: document, extensions, parent });
  });

  useEffect(() => {
    if (!box.current) return;
    const created = create(box.current);
    view.current = created;
    created.focus();
    return () => created.destroy();
  }, []);

  return {
    box,
    view,
    modified: document !== toDocument(file.written, file) && toText(document, file) !== file.written,
    text: () => toText(view.current?.state.doc.toString() ?? document, file),
  };
}
