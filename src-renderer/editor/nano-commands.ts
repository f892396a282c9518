import type { EditorSelection } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';

/** nano's cut buffer. Lines that are cut one after another are pasted back together. */
export class CutBuffer {
  #text = '';
  #selectionAfterCut: EditorSelection | null = null;

  cut(view: EditorView): void {
    const { doc, selection } = view.state;
    const line = doc.lineAt(selection.main.head);
    const { from, to } = selection.main.empty
      ? { from: line.from, to: Math.min(line.to + 1, doc.length) }
      : selection.main;
    if (from === to) return;
    const continues = this.#selectionAfterCut === selection;
    this.#text = (continues ? this.#text : '') + doc.sliceString(from, to);
    view.dispatch({ changes: { from, to }, selection: { anchor: from }, scrollIntoView: true });
    this.#selectionAfterCut = view.state.selection;
  }

  paste(view: EditorView): void {
    view.dispatch(view.state.replaceSelection(this.#text), { scrollIntoView: true });
  }
}

/** Moves to the next match, ignoring case. Returns what nano would say about it. */
export function search(view: EditorView, query: string): string {
  const text = view.state.doc.toString().toLowerCase();
  const ahead = text.indexOf(query.toLowerCase(), view.state.selection.main.head + 1);
  const anchor = ahead === -1 ? text.indexOf(query.toLowerCase()) : ahead;
  if (anchor === -1) return `"${query}" not found`;
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  return ahead === -1 ? 'Search Wrapped' : '';
}

export function goToLine(view: EditorView, answer: string): string {
  if (!/^\d+$/.test(answer)) return 'Invalid line number';
  const { doc } = view.state;
  const line = doc.line(Math.min(doc.lines, Math.max(1, Number(answer))));
  view.dispatch({ selection: { anchor: line.from }, scrollIntoView: true });
  return '';
}

export function location(view: EditorView): string {
  const { doc, selection } = view.state;
  const line = doc.lineAt(selection.main.head);
  return `line ${line.number}/${doc.lines}, col ${selection.main.head - line.from + 1}/${line.length + 1}`;
}
