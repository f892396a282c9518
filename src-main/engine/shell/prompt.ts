import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { memoized } from '../text/memoized.ts';
import { strftime } from '../text/time.ts';
import { baseName, isWithin } from '../world/files/paths.ts';
import { expandString } from './expand/words.ts';
import type { Shell } from './shell.ts';

const TIME_FORMATS = new Map(
  Object.entries({ d: '%a %b %d', t: '%H:%M:%S', T: '%I:%M:%S', '@': '%I:%M %p', A: '%H:%M' }),
);
const FIXED = new Map(
  Object.entries({
    a: '\x07',
    e: '\x1b',
    n: '\n',
    r: '\r',
    s: 'bash',
    v: '5.2',
    V: '5.2.15',
    '\\': '\\',
    '[': '',
    ']': '',
  }),
);

/** A path with the home directory written as `~`. */
export function abbreviated(shell: Shell, path: Bytes): Bytes {
  const home = shell.variables.text('HOME');
  return home && home !== '/' && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

function meaningOf(shell: Shell, code: Bytes): Bytes | undefined {
  const { proc } = shell;
  const timeFormat = code.startsWith('D{') ? code.slice(2, -1) || '%H:%M:%S' : TIME_FORMATS.get(code);
  if (timeFormat) return strftime(timeFormat, proc.world.now);
  if (/^\d{3}$/.test(code)) return String.fromCharCode(Number.parseInt(code, 8) & 0xff);
  if (code === 'u') return proc.accounts.user(proc.process.uid)?.name ?? 'I have no name!';
  if (code === 'h' || code === 'H') return proc.host.name;
  if (code === 'w') return abbreviated(shell, shell.directory);
  if (code === 'W') return baseName(abbreviated(shell, shell.directory));
  if (code === '$') return proc.isRoot ? '#' : '$';
  if (code === 'j') return String(shell.jobs.all.length);
  if (code === '!' || code === '#') return String(shell.history.length + 1);
  return FIXED.get(code);
}

/** Literal text, and in turn with it the codes of escapes. */
const piecesOf = memoized((text) => text.split(/\\(D\{[^}]{0,200}\}|[0-7]{3}|.)/s));

/** Replaces the backslash escapes of a prompt. */
export function decodePrompt(shell: Shell, text: Bytes, protect: (value: Bytes) => Bytes): Bytes {
  shell.spend(text.length * 4);
  return piecesOf(text).reduce(
    (decoded, piece, index) => decoded + (index % 2 === 0 ? piece : protect(meaningOf(shell, piece) ?? `\\${piece}`)),
  );
}

const escaped = memoized((value) => value.replace(/[$`\\]/g, '\\$&'));

/** The name of a directory stays text, whatever it holds. */
export function expandPrompt(shell: Shell, text: Bytes): Run<Bytes> {
  return expandString(shell, decodePrompt(shell, text, escaped));
}
