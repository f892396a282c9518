import type { Bytes } from '../../text/bytes.ts';
import { absolutePath } from '../../world/files/paths.ts';

const BLOCK_DEPTH = 32;

export interface Directive {
  name: Bytes;
  args: Bytes[];
  children: Directive[] | null;
  /** Such as `/etc/nginx/nginx.conf:12`. */
  where: Bytes;
}

/** A mistake in the configuration, in nginx's words. */
export class ConfigError extends Error {
  constructor(message: Bytes, where?: Bytes) {
    super(where ? `${message} in ${where}` : message);
  }
}

const TOKEN = /[ \t\r\n]+|#[^\n]*|[;{}]|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|(?:\$\{\w+\}|[^ \t\r\n;{])+/gs;

export function parseDirectives(text: Bytes, path: Bytes): Directive[] {
  const top: Directive[] = [];
  const open = [top];
  let words: Bytes[] = [];
  let line = 1;
  for (const [token] of text.matchAll(TOKEN)) {
    const where = `${path}:${line}`;
    line += token.split('\n').length - 1;
    if (/^[ \t\r\n#]/.test(token)) continue;
    if (token === '}') {
      if (words.length > 0 || open.length === 1) throw new ConfigError('unexpected "}"', where);
      open.pop();
    } else if (token === ';' || token === '{') {
      const [name, ...args] = words;
      if (name === undefined || open.length > BLOCK_DEPTH) throw new ConfigError(`unexpected "${token}"`, where);
      const children = token === '{' ? [] : null;
      open.at(-1)?.push({ name, args, children, where });
      if (children) open.push(children);
      words = [];
    } else {
      words.push(
        /^["']/.test(token)
          ? token
              .slice(1, -1)
              .replace(/\\(["'\\])/g, '$1')
              .replaceAll('\\n', '\n')
          : token,
      );
    }
  }
  if (words.length > 0) throw new ConfigError('unexpected end of file, expecting ";" or "}"', `${path}:${line}`);
  if (open.length > 1) throw new ConfigError('unexpected end of file, expecting "}"', `${path}:${line}`);
  return top;
}

export const fromPrefix = (path: Bytes): Bytes => absolutePath('/etc/nginx', path);

export const all = (directives: readonly Directive[], name: string): Directive[] =>
  directives.filter((each) => each.name === name);

export const first = (directives: readonly Directive[], name: string): Directive | undefined =>
  directives.find((each) => each.name === name);

export const settingOf = (directives: readonly Directive[], name: string): Bytes | undefined =>
  first(directives, name)?.args[0];
