import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Regex } from '../../../text/regex/index.ts';
import { type GrepArguments, lastOf, TROUBLE } from './options.ts';

export interface Settings {
  regex: Regex;
  invert: boolean;
  report: 'lines' | 'count' | 'list' | 'listOthers' | 'nothing';
  maxCount: number;
  before: number;
  after: number;
  /** The line between groups, if context was asked for. */
  separator: Bytes | undefined;
  binaryFiles: string;
  terminator: Bytes;
  onlyMatching: boolean;
  lineNumber: boolean;
  byteOffset: boolean;
  nullAfterName: boolean;
  coloured: boolean;
}

function contextLength(text: Bytes | undefined): number {
  if (text === undefined || /^\+?\d+$/.test(text)) return Number(text ?? 0);
  throw new CommandError(`${text}: invalid context length argument`, TROUBLE);
}

function maxCountOf(text = '-1'): number {
  if (!/^[-+]?\d+$/.test(text)) throw new CommandError('invalid max count', TROUBLE);
  return Number(text) < 0 ? Number.POSITIVE_INFINITY : Number(text);
}

function reportOf(args: GrepArguments): Settings['report'] {
  if (args.options.quiet) return 'nothing';
  const listing = lastOf(args, 'list', 'listOthers')?.name;
  if (listing === 'list' || listing === 'listOthers') return listing;
  return args.options.count ? 'count' : 'lines';
}

function binaryFilesOf(args: GrepArguments): string {
  const { name, value = 'binary' } = lastOf(args, 'binaryFiles', 'text', 'skipBinary') ?? {};
  if (name === 'text') return 'text';
  if (name === 'skipBinary') return 'without-match';
  if (['binary', 'text', 'without-match'].includes(value)) return value;
  throw new CommandError('unknown binary-files type', TROUBLE);
}

function isColoured(proc: Proc, when = 'never'): boolean {
  if (['never', 'no', 'none'].includes(when)) return false;
  const always = ['always', 'yes', 'force'].includes(when);
  if (!always && !['', 'auto', 'tty', 'if-tty'].includes(when)) {
    throw new CommandError(`invalid argument '${when}' for '--color'`, TROUBLE);
  }
  const coloured = always || proc.screen !== undefined;
  if (coloured && (proc.env.get('GREP_COLORS') || proc.env.get('GREP_COLOR'))) {
    throw new NotSimulated('choosing colours with GREP_COLORS');
  }
  return coloured;
}

export function settingsOf(proc: Proc, args: GrepArguments, regex: Regex): Settings {
  const { options } = args;
  const hasContext = lastOf(args, 'before', 'after', 'context') !== undefined;
  const hasSeparator = hasContext && lastOf(args, 'separator', 'noSeparator')?.name !== 'noSeparator';
  return {
    regex,
    invert: options.invert,
    report: reportOf(args),
    maxCount: maxCountOf(options.maxCount),
    before: contextLength(options.before ?? options.context),
    after: contextLength(options.after ?? options.context),
    separator: hasSeparator ? (options.separator ?? '--') : undefined,
    binaryFiles: binaryFilesOf(args),
    terminator: options.nullData ? '\0' : '\n',
    onlyMatching: options.onlyMatching,
    lineNumber: options.lineNumber,
    byteOffset: options.byteOffset,
    nullAfterName: options.nullAfterName,
    coloured: isColoured(proc, options.colour),
  };
}
