import { defineCommand } from '../../../kernel/command.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { Editor, Memory, type Setup } from './editor.ts';
import { replaceFile } from './in-place.ts';
import { Input } from './input.ts';
import { Output } from './output.ts';
import { parseScript } from './parser.ts';
import { IO_FAILURE } from './script.ts';
import { SideFiles } from './side-files.ts';
import type { Piece } from './source.ts';

const USAGE = '[OPTION]... {script-only-if-no-other-script} [input-file]...';
const LINE_LENGTH = 70;

const OPTIONS = {
  quiet: { flags: '-n --quiet --silent', help: 'print only what the script asks for' },
  expression: { flags: '-e --expression', value: 'SCRIPT', repeats: true, help: 'add commands to the script' },
  file: { flags: '-f --file', value: 'FILE', repeats: true, help: 'add the commands in a file' },
  inPlace: {
    flags: '-i --in-place',
    value: 'SUFFIX',
    optional: true,
    help: 'edit files, with a backup if SUFFIX is given',
  },
  followLinks: { flags: '--follow-symlinks', help: 'with -i, edit what a link points at' },
  lineLength: { flags: '-l --line-length', value: 'N', help: 'where the l command wraps' },
  extended: { flags: '-E -r --regexp-extended', help: 'use extended regular expressions' },
  separate: { flags: '-s --separate', help: 'treat the files one by one, not as one stream' },
  sandbox: { flags: '--sandbox', help: 'refuse the e, r and w commands' },
  unbuffered: { flags: '-u --unbuffered', help: 'pass each line on at once, which this sed always does' },
  nullData: { flags: '-z --null-data --zero-terminated', help: 'lines end in a zero byte' },
  binary: { flags: '-b --binary', help: 'keep carriage returns, as Linux always does' },
} as const;

type SedArguments = Arguments<typeof OPTIONS>;

function* readScriptFile(proc: Proc, path: Bytes): Run<Piece> {
  try {
    return { path, text: (yield* proc.open(path).all()).replace(/\n$/, '') };
  } catch (error) {
    if (!(error instanceof SystemError)) throw error;
    throw new CommandError(`couldn't open file ${path}: ${error.message}`, IO_FAILURE);
  }
}

function* readScript(proc: Proc, { given, operands }: SedArguments): Run<{ pieces: Piece[]; paths: Bytes[] }> {
  const pieces: Piece[] = [];
  for (const { name, value } of given) {
    if (name === 'expression') pieces.push({ text: value });
    if (name === 'file') pieces.push(yield* readScriptFile(proc, value));
  }
  if (pieces.length > 0) return { pieces, paths: operands };
  const [text, ...paths] = operands;
  if (text === undefined) throw new UsageError('');
  return { pieces: [{ text }], paths };
}

function setUp(proc: Proc, { options }: SedArguments, pieces: Piece[], standardOutput: Output): Setup {
  const spend = (work: number): void => proc.spend(work);
  const commands = parseScript(pieces, { extended: options.extended, sandboxed: options.sandbox, spend });
  return {
    commands,
    quiet: options.quiet || /^#n(\n|$)/.test(pieces[0]?.text ?? ''),
    terminator: options.nullData ? '\0' : '\n',
    lineLength: Number.parseInt(options.lineLength ?? `${LINE_LENGTH}`, 10) || 0,
    sideFiles: new SideFiles(proc, commands, standardOutput),
  };
}

/** The file that -i replaces, or undefined if it cannot be read, which `Input` then reports. */
function fileToReplace(proc: Proc, path: Bytes, followsLinks: boolean): Bytes | undefined {
  const found = attempt(() => proc.files.openToRead(path));
  if (found instanceof SystemError) return undefined;
  return followsLinks ? found.path : path;
}

export const sed = defineCommand({
  name: 'sed',
  summary: 'edit a stream of text',
  usage: USAGE,
  notes: [
    'Addresses: N  $  /regex/I  FIRST~STEP  A,B  A,+N  A,~N  0,/regex/, and ! to negate one.',
    'Commands: s y a i c d D p P n N g G h H x z l = F r R w W e q Q, :label with b t T, and { }.',
    'sed -i writes a new file and renames it, so it needs a writable directory and room on the disk.',
  ].join('\n'),
  options: OPTIONS,
  notSimulated: '--debug --posix',
  describeMisuse: ({ message }: UsageError): Bytes =>
    `${message && `sed: ${message}\n`}Usage: sed ${USAGE}\n\nTry 'sed --help' for more information.\n`,
  *run(proc, args): Run {
    const { inPlace, separate, followLinks } = args.options;
    const { pieces, paths } = yield* readScript(proc, args);
    const standardOutput = new Output(proc, proc.stream(1), 'stdout');
    const setup = setUp(proc, args, pieces, standardOutput);
    if (inPlace !== undefined && paths.length === 0) throw new CommandError('no input files', IO_FAILURE);
    const all = paths.length > 0 ? paths : ['-'];
    const memory = new Memory();
    let status = 0;
    for (const group of separate || inPlace !== undefined ? all.map((path) => [path]) : [all]) {
      const input = new Input(proc, group, setup.terminator);
      const edit = (output: Output): Run<void> => new Editor(proc, setup, memory, input, output).run();
      const target = inPlace === undefined ? undefined : fileToReplace(proc, group[0] ?? '', followLinks);
      yield* target === undefined ? edit(standardOutput) : replaceFile(proc, target, inPlace ?? '', edit);
      input.close();
      status ||= input.status;
      if (memory.exitStatus !== undefined) break;
    }
    return memory.exitStatus || status;
  },
});
