import { BYTES_PER_WORK } from '../../../limits.ts';
import { type Bytes, lowerCase, upperCase } from '../../../text/bytes.ts';
import type { Regex, RegexMatch } from '../../../text/regex/index.ts';
import { characterOf, ESCAPE } from './delimited.ts';
import type { CaseChange, ReplacementPart, Substitution } from './script.ts';

const TOKEN = new RegExp(`${ESCAPE.source}|&|[^\\\\&]+`, 'gs');
const CASE_CHANGES: readonly CaseChange[] = ['U', 'L', 'E', 'u', 'l'];

function partOf(token: Bytes): ReplacementPart {
  if (token === '&') return 0;
  if (!token.startsWith('\\')) return token;
  const letter = token.slice(1);
  if (/^\d$/.test(letter)) return Number(letter);
  const change = CASE_CHANGES.find((known) => known === letter);
  return change ? { change } : (characterOf(token) ?? letter);
}

export const parseReplacement = (text: Bytes): ReplacementPart[] => (text.match(TOKEN) ?? []).map(partOf);

function inCase(change: CaseChange, text: Bytes): Bytes {
  if (change === 'E') return text;
  return change === 'U' || change === 'u' ? upperCase(text) : lowerCase(text);
}

function expand(parts: ReplacementPart[], { groups }: RegexMatch, spend: (work: number) => void): Bytes {
  let result = '';
  let lasting: CaseChange = 'E';
  let once: CaseChange = 'E';
  for (const part of parts) {
    if (typeof part === 'object') {
      spend(2);
      if (part.change === 'u' || part.change === 'l') once = part.change;
      else lasting = part.change;
      continue;
    }
    const plain = typeof part === 'string' ? part : (groups[part] ?? '');
    spend(0.5 + plain.length / (lasting === 'E' ? BYTES_PER_WORK : 2));
    const text = inCase(lasting, plain);
    result += once === 'E' ? text : inCase(once, text.charAt(0)) + text.slice(1);
    if (text !== '') once = 'E';
  }
  return result;
}

/** The text after the `s` command, or undefined if nothing was replaced. */
export function substitute(
  { replacement, occurrence, global }: Substitution,
  regex: Regex,
  text: Bytes,
  spend: (work: number) => void,
): Bytes | undefined {
  let result = '';
  let done = 0;
  let seen = 0;
  for (const match of regex.matches(text)) {
    if (++seen < occurrence) continue;
    result += text.slice(done, match.start) + expand(replacement, match, spend);
    done = match.end;
    if (!global) break;
  }
  return seen < occurrence ? undefined : result + text.slice(done);
}
