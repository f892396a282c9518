import { graphemes, printable } from './text.ts';

/** `name` is in Emacs notation, such as `C-a`, `M-f` or `up`. It is `text` for what is typed or pasted. */
export interface Key {
  name: string;
  data: string;
}

const ESCAPE = '\x1b';
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const NEXT_KEY = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\x1b[^\x1b]?|\r\n|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+/uy;
const UNFINISHED_SEQUENCE = /\x1b\[[0-?]*$/;

const NAMES = new Map(
  Object.entries({
    enter: ['\r', '\n', '\r\n'],
    tab: ['\t'],
    escape: [ESCAPE],
    backspace: ['\x7f', '\b'],
    delete: ['\x1b[3~'],
    up: ['\x1b[A', '\x1bOA'],
    down: ['\x1b[B', '\x1bOB'],
    right: ['\x1b[C', '\x1bOC'],
    left: ['\x1b[D', '\x1bOD'],
    home: ['\x1b[H', '\x1bOH', '\x1b[1~'],
    end: ['\x1b[F', '\x1bOF', '\x1b[4~'],
    'M-f': ['\x1b[1;5C', '\x1b[1;3C'],
    'M-b': ['\x1b[1;5D', '\x1b[1;3D'],
    'M-d': ['\x1b[3;5~', '\x1b[3;3~'],
  }).flatMap(([name, sequences]) => sequences.map((sequence) => [sequence, name] as const)),
);

function nameOf(data: string): string {
  const known = NAMES.get(data);
  if (known) return known;
  if (data.startsWith(ESCAPE)) return `M-${NAMES.get(data.slice(1)) ?? data.slice(1)}`;
  const code = data.charCodeAt(0);
  return code < 0x20 ? `C-${String.fromCharCode(code + 0x40).toLowerCase()}` : 'text';
}

/** What Escape followed by `key` means: the same as holding Alt. */
export function withMeta(key: Key): Key {
  return { name: nameOf(ESCAPE + key.data), data: ESCAPE + key.data };
}

/** Turns terminal data into keys. A paste or an escape sequence may arrive in several pieces. */
export class KeyDecoder {
  #unread = '';

  decode(data: string): Key[] {
    const text = this.#unread + data;
    const end = UNFINISHED_SEQUENCE.exec(text)?.index ?? text.length;
    const keys: Key[] = [];
    let index = 0;
    while (index < end) {
      if (text.startsWith(PASTE_START, index)) {
        const close = text.indexOf(PASTE_END, index);
        if (close === -1) break;
        keys.push({ name: 'text', data: printable(text.slice(index + PASTE_START.length, close)) });
        index = close + PASTE_END.length;
        continue;
      }
      NEXT_KEY.lastIndex = index;
      const match = NEXT_KEY.exec(text)?.[0] ?? text.slice(index);
      const name = nameOf(match);
      for (const piece of name === 'text' ? graphemes(printable(match)) : [match]) keys.push({ name, data: piece });
      index += match.length;
    }
    this.#unread = text.slice(index);
    return keys;
  }
}
