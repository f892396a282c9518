import { encodeUtf8, lowerCase, upperCase } from '#engine/text/bytes.ts';
import { fail, reject, rejectBoth } from '../errors.ts';
import { valuesIn } from '../filter.ts';
import { isContainer, type Json, type Spend } from '../json.ts';
import { JsonError, parseValue } from '../json-reader.ts';
import { toJson, toText } from '../json-writer.ts';
import { joinStrings, splitString } from '../operators.ts';
import { index } from '../paths.ts';
import { type Builtin, type Builtins, computing } from './define.ts';
import { format } from './formats.ts';

const PARSE_WORK = 5;

function fromJson(spend: Spend, text: Json): Json {
  if (typeof text !== 'string') return reject(text, 'only strings can be parsed');
  spend(PARSE_WORK);
  try {
    return parseValue(spend, encodeUtf8(text));
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return fail(`${error.message} (while parsing '${text}')`);
  }
}

function toNumber(spend: Spend, value: Json): number {
  const parsed = typeof value === 'string' ? fromJson(spend, value) : value;
  return typeof parsed === 'number' ? parsed : reject(value, 'cannot be parsed as a number');
}

function ofCharacters(compute: (text: string) => Json): Builtin {
  return computing((spend, text) => {
    if (typeof text !== 'string') fail('explode input must be a string');
    spend(text.length / 2);
    return compute(text);
  });
}

function ofTwoStrings(complaint: string, compute: (text: string, other: string, spend: Spend) => Json): Builtin {
  return computing((spend, text, other) =>
    typeof text === 'string' && typeof other === 'string' ? compute(text, other, spend) : fail(complaint),
  );
}

function trimming(trim: (text: string, affix: string) => string): Builtin {
  return computing((_spend, text, affix) =>
    typeof text === 'string' && typeof affix === 'string' ? trim(text, affix) : text,
  );
}

function implode(spend: Spend, points: Json): string {
  if (!Array.isArray(points)) fail('implode input must be an array');
  spend(points.length);
  const characters = points.map((point) => {
    if (typeof point !== 'number') fail('Input to implode must be an array of codepoints');
    return point >= 0 && point <= 0x10ffff ? String.fromCodePoint(Math.trunc(point)) : '\ufffd';
  });
  return characters.join('').toWellFormed();
}

function join(spend: Spend, list: Json, separator: Json): string {
  const texts: string[] = [];
  for (const item of valuesIn(spend, list)) {
    if (texts.length > 0 && separator !== null && typeof separator !== 'string') {
      rejectBoth(texts[0] ?? '', separator, 'cannot be added');
    }
    if (isContainer(item))
      rejectBoth(joinStrings(spend, [...texts, ''], toText(spend, separator ?? '')), item, 'cannot be added');
    texts.push(toText(spend, item ?? ''));
  }
  return joinStrings(spend, texts, toText(spend, separator ?? ''));
}

/** In a string, jq 1.6 counts bytes. */
function indices(spend: Spend, whole: Json, part: Json): Json {
  if (Array.isArray(whole)) return index(spend, whole, Array.isArray(part) ? part : [part]);
  if (typeof whole !== 'string' || typeof part !== 'string') return index(spend, whole, part);
  const [text, wanted] = [encodeUtf8(whole), encodeUtf8(part)];
  const found: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0 && wanted !== ''; at = text.indexOf(wanted, at + wanted.length)) {
    spend(1);
    found.push(at);
  }
  return found;
}

export const STRING_BUILTINS: Builtins = {
  'tostring/0': computing(toText),
  'tojson/0': computing((spend, value) => toJson(spend, value)),
  'fromjson/0': computing(fromJson),
  'tonumber/0': computing(toNumber),
  'format/1': computing(format),
  'utf8bytelength/0': computing((_spend, text) =>
    typeof text === 'string' ? encodeUtf8(text).length : reject(text, 'only strings have UTF-8 byte length'),
  ),
  'explode/0': ofCharacters((text) => Array.from(text, (character) => character.codePointAt(0) ?? 0)),
  'implode/0': computing(implode),
  'ascii_downcase/0': ofCharacters(lowerCase),
  'ascii_upcase/0': ofCharacters(upperCase),
  'startswith/1': ofTwoStrings('startswith() requires string inputs', (text, start) => text.startsWith(start)),
  'endswith/1': ofTwoStrings('endswith() requires string inputs', (text, end) => text.endsWith(end)),
  'ltrimstr/1': trimming((text, start) => (text.startsWith(start) ? text.slice(start.length) : text)),
  'rtrimstr/1': trimming((text, end) => (text.endsWith(end) ? text.slice(0, text.length - end.length) : text)),
  'split/1': ofTwoStrings('split input and separator must be strings', (text, at, spend) =>
    splitString(spend, text, at),
  ),
  'join/1': computing(join),
  'indices/1': computing(indices),
  'index/1': computing((spend, whole, part) => index(spend, indices(spend, whole, part), 0)),
  'rindex/1': computing((spend, whole, part) => index(spend, indices(spend, whole, part), -1)),
};
