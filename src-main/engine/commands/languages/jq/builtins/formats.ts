import { decodeBase64, encodeBase64 } from '#engine/text/base64.ts';
import { decodeUtf8, encodeUtf8 } from '#engine/text/bytes.ts';
import { fail, reject } from '../errors.ts';
import { isContainer, type Json, type Spend } from '../json.ts';
import { toJson, toText } from '../json-writer.ts';
import { joinStrings } from '../operators.ts';

type Format = (spend: Spend, value: Json) => string;

const HTML = new Map(Object.entries({ '<': '&lt;', '>': '&gt;', '&': '&amp;', "'": '&apos;', '"': '&quot;' }));
const TSV = new Map(Object.entries({ '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' }));

/** A format that works through a value's text. */
function ofText(convert: (text: string) => string): Format {
  return (spend, value) => {
    const text = toText(spend, value);
    spend(1 + text.length / 4);
    return convert(text);
  };
}

function row(name: string, separator: string, quote: Format): Format {
  return (spend, fields) => {
    if (!Array.isArray(fields)) return reject(fields, `cannot be ${name}-formatted, only array`);
    const texts = fields.map((field) => {
      if (isContainer(field)) return reject(field, 'is not valid in a csv row');
      return typeof field === 'string' ? quote(spend, field) : toText(spend, field ?? '');
    });
    spend(fields.length / 2);
    return joinStrings(spend, texts, separator);
  };
}

const quoteForShell = ofText((text) => `'${text.replaceAll("'", "'\\''")}'`);

function shellWords(spend: Spend, value: Json): string {
  const words = (Array.isArray(value) ? value : [value]).map((word) => {
    if (isContainer(word)) return reject(word, 'can not be escaped for shell');
    return typeof word === 'string' ? quoteForShell(spend, word) : toJson(spend, word);
  });
  return joinStrings(spend, words, ' ');
}

function fromBase64(text: string): string {
  const [digits = ''] = text.split('=', 1);
  if (/[^A-Za-z\d+/]/.test(digits)) reject(text, 'is not valid base64 data');
  if (digits.length % 4 === 1) reject(text, 'trailing base64 byte found');
  return decodeUtf8(decodeBase64(digits));
}

const FORMATS = new Map<Json, Format>(
  Object.entries({
    text: toText,
    json: toJson,
    html: ofText((text) => text.replace(/[<>&'"]/g, (character) => HTML.get(character) ?? character)),
    uri: ofText((text) => encodeURIComponent(text.toWellFormed())),
    csv: row(
      'csv',
      ',',
      ofText((text) => `"${text.replaceAll('"', '""')}"`),
    ),
    tsv: row(
      'tsv',
      '\t',
      ofText((text) => text.replace(/[\t\n\r\\]/g, (character) => TSV.get(character) ?? character)),
    ),
    sh: shellWords,
    base64: ofText((text) => encodeBase64(encodeUtf8(text))),
    base64d: ofText(fromBase64),
  }),
);

/** `@csv` and its kin. */
export function format(spend: Spend, value: Json, name: Json): string {
  return (FORMATS.get(name) ?? fail(`${toText(spend, name)} is not a valid format`))(spend, value);
}
