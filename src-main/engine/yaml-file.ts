import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { UserError } from './errors.ts';

/** Keeps an alias bomb from expanding. */
const YAML_ALIASES = 50;
const SHOWN_CHARACTERS = 60;

function lineOf(document: Document, lines: LineCounter, path: readonly PropertyKey[]): number {
  for (let length = path.length; length >= 0; length--) {
    const node = document.getIn(path.slice(0, length), true);
    if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
  }
  return 1;
}

/** A line in quotes, with what cannot be seen, such as a no-break space, spelled out. */
function shown(line: string): string {
  const spelled = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(line.slice(0, SHOWN_CHARACTERS)).replace(/(?! )[\p{Z}\p{C}]/gu, spelled);
}

function absence(value: unknown): string | undefined {
  if (value === undefined) return 'this is missing';
  return value === null ? 'this is empty' : undefined;
}

/** Reads a YAML file that people write. A mistake is reported with file, line and field. */
export function parseYamlFile<Schema extends z.ZodType>(
  source: string,
  fileName: string,
  schema: Schema,
): z.output<Schema> {
  const lines = new LineCounter();
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false, merge: true });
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
  const result = schema.safeParse(data, {
    error: ({ code, input }) => (code === 'invalid_type' ? absence(input) : undefined),
  });
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    const field = issue.path.length > 0 ? `${issue.path.join('.')}: ` : '';
    return `${fileName}:${lineOf(document, lines, path)}: ${field}${issue.message}`;
  });
  throw new UserError(problems.join('\n'));
}
