import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Terminal } from '../../kernel/terminal.ts';
import { parseCrontab, USER_CRONTABS } from '../../services/cron/crontab.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { User } from '../../world/accounts.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { CONFIG_BYTES } from '../../world/files/disk.ts';
import { type Files, filesAsRoot } from '../../world/files/files.ts';
import { log } from '../../world/journal.ts';
import { editText } from './edit-text.ts';

const NEW_TABLE = '# m h dom mon dow command\n';

/** One user's table. The real program is set-gid, so it reaches the spool whoever runs it. */
class Table {
  readonly #proc: Proc;
  readonly #user: User;
  readonly #files: Files;
  readonly #path: Bytes;

  constructor(proc: Proc, user: User) {
    this.#proc = proc;
    this.#user = user;
    this.#files = filesAsRoot(proc.world, proc.host);
    this.#path = `${USER_CRONTABS}/${user.name}`;
  }

  read(): Bytes | undefined {
    this.#proc.consulted('crontab');
    this.#proc.consulted(this.#path);
    const inode = this.#files.peek(this.#path);
    this.#proc.spend(inode?.size ?? 0);
    return inode && this.#files.read(this.#path);
  }

  /** Written beside the old table first, so that a full disk loses nothing. */
  replace(text: Bytes): void {
    const draft = `${this.#path}.new`;
    const failure = attempt(() => this.#files.write(draft, text, 'truncate', 0o600));
    if (failure) {
      attempt(() => this.#files.unlink(draft));
      throw new CommandError(`${USER_CRONTABS}: ${failure.message}`);
    }
    this.#files.chown(draft, { uid: this.#user.uid, gid: this.#proc.accounts.group('crontab')?.gid });
    this.#files.rename(draft, this.#path);
    this.#proc.changed('file', 'wrote', this.#path);
    this.record('REPLACE');
  }

  remove(): void {
    this.#files.unlink(this.#path);
    this.#proc.changed('file', 'removed', this.#path);
    this.record('DELETE');
  }

  record(deed: string): void {
    const { world, host, accounts, process } = this.#proc;
    const message = `(${accounts.userName(process.uid)}) ${deed} (${this.#user.name})`;
    log(world, host, { tag: 'crontab', pid: process.pid, facility: 'cron', message });
  }
}

function isSound(proc: Proc, source: Bytes, text: Bytes): boolean {
  if (text.length > CONFIG_BYTES) throw new CommandError("crontab file is too long, can't install.");
  proc.spend(500 + text.length * 8);
  const [error] = parseCrontab(text, false).errors;
  const isComplete = text === '' || text.endsWith('\n');
  if (error)
    proc.printError(`"${source}":${error.line - 1}: ${error.message}\nerrors in crontab file, can't install.\n`);
  else if (!isComplete) proc.printError("new crontab file is missing newline before EOF, can't install.\n");
  return !error && isComplete;
}

function* edit(proc: Proc, terminal: Terminal, table: Table, user: User): Run {
  const path = `/tmp/crontab.${proc.process.pid}`;
  const before = table.read();
  if (before === undefined) proc.printError(`no crontab for ${user.name} - using an empty one\n`);
  for (let text = before ?? NEW_TABLE; ; ) {
    text = (yield* editText(terminal, path, text)).replace(/[^\n]$/, '$&\n');
    if (text === (before ?? NEW_TABLE)) {
      proc.printError('No modification made\n');
      return 0;
    }
    proc.warn('installing new crontab');
    if (isSound(proc, path, text)) {
      table.replace(text);
      return 0;
    }
    const answer = yield* terminal.readTyped(proc, 'Do you want to retry the same edit? (y/n) ');
    if (/^y/i.test(answer ?? '')) continue;
    proc.files.write(path, text, 'truncate', 0o600);
    throw new CommandError(`edits left in ${path}`);
  }
}

function* install(proc: Proc, table: Table, source: Bytes, onlyCheck: boolean): Run {
  const input = attempt(() => proc.open(source));
  if (input instanceof SystemError) {
    proc.printError(`${source}: ${input.message}\n`);
    return 1;
  }
  const text = yield* input.all();
  if (!isSound(proc, source, text)) return 1;
  if (onlyCheck) proc.print('The syntax of the crontab file was successfully checked.\n');
  else table.replace(text);
  return 0;
}

export const crontab = defineCommand({
  name: 'crontab',
  summary: "show or replace a user's scheduled jobs",
  usage: '[-u USER] { -l | -e | -r | [-n] FILE | - }',
  options: {
    user: { flags: '-u', value: 'USER', help: "as root, act on this user's table" },
    list: { flags: '-l', help: 'print the table' },
    edit: { flags: '-e', help: 'edit the table' },
    remove: { flags: '-r', help: 'delete the table' },
    check: { flags: '-n', help: 'only check the file' },
  },
  notSimulated: '-i -h',
  describeMisuse: ({ message }) =>
    `crontab: usage error: ${message}\nusage:\tcrontab [-u user] [-n] file\n\tcrontab [-u user] { -e | -l | -r }\n`,
  *run(proc, { options, operands }): Run {
    const operations = [options.list, options.edit, options.remove, ...operands.map(() => true)].filter(Boolean);
    if (operations.length > 1) throw new UsageError('only one operation permitted');
    if (operations.length === 0 && proc.stream(0).terminal) throw new UsageError('file name or - must be specified');
    const user = proc.accounts.user(options.user ?? proc.process.uid);
    if (!user) throw new CommandError(` user \`${options.user ?? proc.process.uid}' unknown`);
    if (user.uid !== proc.process.uid && !proc.isRoot) {
      proc.printError('must be privileged to use -u\n');
      return 1;
    }
    const table = new Table(proc, user);
    if (options.edit && proc.screen) return yield* edit(proc, proc.screen, table, user);
    if (options.edit) throw new CommandError("-e needs a terminal; use: crontab -l | sed 's/OLD/NEW/' | crontab -");
    if (!options.list && !options.remove) return yield* install(proc, table, operands[0] ?? '-', options.check);
    const text = table.read();
    if (options.list) table.record('LIST');
    if (text === undefined) proc.printError(`no crontab for ${user.name}\n`);
    else if (options.list) proc.print(text);
    else table.remove();
    return text === undefined ? 1 : 0;
  },
});
