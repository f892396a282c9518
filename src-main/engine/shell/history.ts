import { type Bytes, trim } from '../text/bytes.ts';
import { ShellError } from './flow.ts';
import type { Shell } from './shell.ts';

const EVENT = /!(!|[$^*]|-?\d+|\?[^?\n]+\??|[A-Za-z_./][\w./-]*)(?::([$^*]|\d+))?/y;
const QUICK_SUBSTITUTION = /^\^([^^]+)\^([^^]*)\^?$/;
const WORD = /(?:[^\s'"\\;&|<>]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[;&|<>]+/g;

export function remember({ history, options, variables }: Shell, text: Bytes): void {
  const control = variables.text('HISTCONTROL') ?? '';
  if (!options.has('history') || trim(text) === '') return;
  if (/ignore(space|both)/.test(control) && text.startsWith(' ')) return;
  if (/ignore(dups|both)/.test(control) && text === history.at(-1)) return;
  if (control.includes('erasedups') && history.includes(text)) history.splice(history.indexOf(text), 1);
  history.push(text);
}

function eventNamed({ history }: Shell, name: Bytes): Bytes | undefined {
  if (/^[!$^*]$/.test(name)) return history.at(-1);
  if (/^-?\d+$/.test(name)) return Number(name) < 0 ? history.at(Number(name)) : history[Number(name) - 1];
  const sought = name.replaceAll('?', '');
  return history.findLast((line) => (name.startsWith('?') ? line.includes(sought) : line.startsWith(name)));
}

function recall(shell: Shell, [whole, name = '', designator]: RegExpExecArray): Bytes {
  const line = eventNamed(shell, name);
  if (line === undefined) throw new ShellError(`${whole}: event not found`);
  shell.spend(line.length + shell.history.length);
  const which = /^[$^*]$/.test(name) ? name : designator;
  if (which === undefined) return line;
  const words = line.match(WORD) ?? [];
  if (which === '*') return words.slice(1).join(' ');
  const word = which === '$' ? words.at(-1) : words[which === '^' ? 1 : Number(which)];
  if (word === undefined) throw new ShellError(`:${which}: bad word specifier`);
  return word;
}

/** Replaces `!!`, `!$`, `!n`, `!prefix` and `^old^new`. Single quotes, comments and here-documents are left alone. */
export function expandHistory(shell: Shell, text: Bytes): Bytes {
  const [, old, replacement = ''] = QUICK_SUBSTITUTION.exec(text) ?? [];
  if (old !== undefined) {
    const last = shell.history.at(-1);
    if (!last?.includes(old)) throw new ShellError(`:s${text}: substitution failed`);
    return last.replace(old, () => replacement);
  }
  const documentStart = text.includes('<<') ? text.indexOf('\n', text.indexOf('<<')) : -1;
  let expanded = '';
  let done = 0;
  let quote = '';
  for (let at = 0; at < (documentStart < 0 ? text.length : documentStart); at++) {
    const char = text.charAt(at);
    const before = text.charAt(at - 1);
    if (char === '\\' && quote !== "'") at++;
    else if (char === quote || (quote === '#' && char === '\n')) quote = '';
    else if (quote === '' && (char === "'" || char === '"' || (char === '#' && trim(before) === ''))) quote = char;
    if (char !== '!' || quote === "'" || quote === '#' || /[${[]/.test(before)) continue;
    EVENT.lastIndex = at;
    const event = EVENT.exec(text);
    if (!event) continue;
    expanded += text.slice(done, at) + recall(shell, event);
    done = at + event[0].length;
    at = done - 1;
  }
  return expanded + text.slice(done);
}
