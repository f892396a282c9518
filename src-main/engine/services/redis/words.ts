import type { Bytes } from '../../text/bytes.ts';

const WORD = /([^ \t-\r"']*)(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\'|\\(?!'))*)')?(?:[ \t-\r]+|$)/sy;
const ESCAPED = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b', '"': '"', '\\': '\\' }));
const ESCAPES = new Map([...ESCAPED].map(([letter, char]) => [char, letter]));
/** Redis takes no longer line either. */
const LONGEST_LINE = 64 * 1024;

const unescaped = (text: Bytes): Bytes =>
  text.replace(/\\(x[\da-fA-F]{2}|.)/gs, (_, code: Bytes) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED.get(code) ?? code),
  );

/** The words of a line of redis.conf or of the prompt, or undefined if it is malformed. */
export function splitWords(line: Bytes): Bytes[] | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  const words: Bytes[] = [];
  WORD.lastIndex = /^[ \t-\r]*/.exec(line)?.[0].length ?? 0;
  while (WORD.lastIndex < line.length) {
    const match = WORD.exec(line);
    if (!match) return undefined;
    const [, bare = '', double = '', single = ''] = match;
    words.push(bare + unescaped(double) + single.replaceAll("\\'", "'"));
  }
  return words;
}

export function quoted(text: Bytes): Bytes {
  const escapeOf = (char: Bytes): Bytes => ESCAPES.get(char) ?? `x${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${text.replace(/[^ -~]|["\\]/g, (char) => `\\${escapeOf(char)}`)}"`;
}
