import { defineCommand } from '../../../kernel/command.ts';
import type { Run } from '../../../kernel/run.ts';
import { DATABASE_FILE } from '../../../services/shop/database.ts';
import { Connection } from './connection.ts';
import { DOT_HELP, type Shell } from './dot-commands.ts';
import { SqliteError } from './errors.ts';
import { interact, runArguments, runScript } from './input.ts';
import { isMode } from './layout.ts';

export const sqlite3 = defineCommand({
  name: 'sqlite3',
  image: 'shop',
  summary: "query the shop's database",
  usage: `[OPTION]... ${DATABASE_FILE} [SQL]...`,
  notes: `Options take one dash or two. Without SQL it prompts, or reads standard input.
It runs SELECT, INSERT, UPDATE, BEGIN, COMMIT, ROLLBACK, and the PRAGMAs busy_timeout, integrity_check, journal_mode,
quick_check and table_info. DROP, DELETE, TRUNCATE and ALTER are refused.

${DOT_HELP}`,
  options: {
    header: { flags: '--header --headers', help: 'turn headers on' },
    noHeader: { flags: '--noheader', help: 'turn headers off' },
    column: { flags: '--column', help: 'print aligned columns' },
    csv: { flags: '--csv', help: 'print comma-separated values' },
    json: { flags: '--json', help: 'print an array of objects' },
    line: { flags: '--line', help: 'print one value on each line' },
    list: { flags: '--list', help: 'print values with | between them' },
    first: { flags: '--cmd', value: 'COMMAND', repeats: true, help: 'run COMMAND first' },
    readOnly: { flags: '--readonly', help: 'open the database read-only' },
  },
  notSimulated: `--append --ascii --bail --batch --box --deserialize --echo --html --init --interactive --lookaside --markdown
    --maxsize --memtrace --mmap --newline --nofollow --nonce --nullvalue --pagecache --quote --safe --separator --stats --table
    --tabs --vfs --zip`,
  prepare: (words) => words.map((word) => (/^-[a-z]+$/i.test(word) ? `-${word}` : word)),
  describeMisuse: ({ flag, message }) =>
    `sqlite3: Error: ${flag ? `unknown option: ${flag.slice(1)}` : message}\nUse -help for a list of options.\n`,
  *run(proc, { options, given, operands: [path = ':memory:', ...texts] }): Run {
    let connection: Connection;
    try {
      connection = new Connection(proc, path, options.readOnly);
    } catch (error) {
      if (!(error instanceof SqliteError)) throw error;
      proc.printError(error.describe('argument'));
      return error.code;
    }
    const names = given.map(({ name }) => String(name));
    const headers = names.findLast((name) => name === 'header' || name === 'noHeader');
    const mode = names.findLast(isMode) ?? 'list';
    const shell: Shell = {
      proc,
      connection,
      mode,
      headers: headers ? headers === 'header' : undefined,
      hasQuit: false,
    };
    try {
      for (const text of options.first) yield* runArguments(shell, [text]);
      if (shell.hasQuit) return 0;
      if (texts.length > 0) return yield* runArguments(shell, texts);
      const { terminal } = proc.stream(0);
      return yield* terminal?.leader ? interact(shell, terminal) : runScript(shell);
    } finally {
      connection.rollBack();
    }
  },
});
