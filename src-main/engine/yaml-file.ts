import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { nearest, UserError } from './errors.ts';

/** Keeps an alias bomb from expanding. */
const YAML_ALIASES = 50;
const SHOWN_CHARACTERS = 60;
const SHOWN_PROBLEMS = 10;

function lineOf(document: Document, lines: LineCounter, path: readonly PropertyKey[]): number {
  for (let length = path.length; length >= 0; length--) {
    const parent = length > 0 ? document.getIn(path.slice(0, length - 1), true) : undefined;
    const keys = isMap(parent) ? parent.items.map(({ key }) => key) : [];
    const node =
      keys.find((key) => isScalar(key) && key.value === path[length - 1]) ??
      document.getIn(path.slice(0, length), true);
    if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
  }
  return 1;
}

/** A line in quotes, with what cannot be seen, such as a no-break space, spelled out. */
function shown(line: string): string {
  const spelled = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(line.slice(0, SHOWN_CHARACTERS)).replace(/(?! )[\p{Z}\p{C}]/gu, spelled);
}

function notAmong(what: string, given: string, known: readonly string[]): string {
  const [closest] = nearest(given, known);
  return `there is no ${what} ${shown(given)}; ${closest ? `the nearest is ${closest}` : 'none is taken here'}`;
}

/** Puts the commonest mistakes in plain words, with the nearest valid name. */
export const plainly: z.core.$ZodErrorMap = (issue) => {
  const { code, input } = issue;
  if (code === 'unrecognized_keys') {
    const fields = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
    return notAmong('field', issue.keys[0] ?? '', fields);
  }
  if (code !== 'invalid_type' && code !== 'invalid_value') return undefined;
  if (input === undefined) return 'this is missing';
  if (input === null) return 'this is empty';
  if (code === 'invalid_value')
    return typeof input === 'string' ? notAmong('choice', input, issue.values.map(String)) : undefined;
  if (issue.expected === 'array') return 'this must be a list: [a, b], or lines that begin with "- "';
  if (issue.expected === 'number') return 'this must be a plain number, with no unit or quotes';
  if (issue.expected === 'boolean') return 'this must be true or false';
  return issue.expected === 'string' ? 'this must be text: put it in quotes' : undefined;
};

/** Reads a YAML file that people write. A mistake is reported with file, line and field. */
export function parseYamlFile<Schema extends z.ZodType>(
  source: string,
  fileName: string,
  schema: Schema,
): z.output<Schema> {
  const lines = new LineCounter();
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: 'error' });
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const { line } = lines.linePos(syntaxError.pos[0]);
    throw new UserError(`${fileName}:${line}: ${syntaxError.message}, in ${shown(source.split('\n')[line - 1] ?? '')}`);
  }
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: YAML_ALIASES });
  } catch (error) {
    throw new UserError(`${fileName}: ${error instanceof Error ? error.message : error}`);
  }
  const result = schema.safeParse(data, { error: plainly });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, SHOWN_PROBLEMS).map((issue) => {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    const field = issue.path.length > 0 ? `${issue.path.join('.')}: ` : '';
    return `${fileName}:${lineOf(document, lines, path)}: ${field}${issue.message}`;
  });
  throw new UserError(problems.join('\n'));
}
