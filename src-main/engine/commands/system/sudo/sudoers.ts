import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import { type Bytes, linesOf, trim, wordsOf } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import type { User } from '../../../world/accounts.ts';
import { sliceContent, textOf } from '../../../world/files/content.ts';
import { CONFIG_BYTES } from '../../../world/files/disk.ts';
import { type Files, filesAsRoot } from '../../../world/files/files.ts';
import { baseName, directoryName, joinPath } from '../../../world/files/paths.ts';

const SUDOERS = '/etc/sudoers';
const WORLD_WRITABLE = 0o002;

/** One command of one line. The last rule that matches decides. */
export interface Rule {
  users: Bytes[];
  hosts: Bytes[];
  runAs: Bytes;
  needsPassword: boolean;
  command: Bytes;
}

const itemsOf = (list: Bytes): Bytes[] => list.split(',').map(trim);

function parseRules(line: Bytes): Rule[] | undefined {
  const equals = line.indexOf('=');
  const subjects = wordsOf(itemsOf(line.slice(0, Math.max(0, equals))).join(','));
  const [users = '', hosts = ''] = subjects;
  if (subjects.length !== 2) return undefined;
  const rules: Rule[] = [];
  let rule: Rule = { users: itemsOf(users), hosts: itemsOf(hosts), runAs: 'root', needsPassword: true, command: '' };
  for (const item of line.slice(equals + 1).match(/(?:\([^()]*\)|[^,])+/g) ?? []) {
    const [, runAs = rule.runAs, tags = '', command = ''] =
      /^(?:\(([^)]*)\))?[ \t]*((?:[A-Z_]+:[ \t]*)*)(.*)$/s.exec(trim(item)) ?? [];
    if (!/^!?(\/|[A-Z][A-Z\d_]*$)/.test(command)) return undefined;
    const needsPassword = tags.includes('PASSWD') ? !tags.includes('NOPASSWD') : rule.needsPassword;
    rule = { ...rule, runAs, needsPassword, command };
    rules.push(rule);
  }
  return rules;
}

/** What /etc/sudoers and the files it includes say now. As in sudo, a line with a mistake is reported and skipped. */
export class Sudoers {
  readonly defaults: Bytes[] = [];
  readonly #rules: Rule[] = [];
  readonly #aliases = new Map<Bytes, Bytes[]>();
  readonly #seen = new Set<Bytes>();
  readonly #proc: Proc;
  readonly #files: Files;

  constructor(proc: Proc) {
    this.#proc = proc;
    this.#files = filesAsRoot(proc.world, proc.host);
    if (!this.#read(SUDOERS)) throw new CommandError('no valid sudoers sources found, quitting');
  }

  /** The value of a setting such as `secure_path`. */
  setting(name: string): Bytes | undefined {
    const assignment = this.defaults.findLast((line) => line.startsWith(`${name}=`));
    return assignment?.slice(name.length + 1).replaceAll('"', '');
  }

  rulesFor(user: User): Rule[] {
    const isHere = (host: Bytes): boolean => host === this.#proc.host.name;
    return this.#rules.filter(
      (rule) => this.#holds(rule.users, (item) => this.#names(item, user)) && this.#holds(rule.hosts, isHere),
    );
  }

  /** The rule that lets `user` run a command as `target`, if there is one. */
  ruleAllowing(user: User, target: User, path: Bytes, args: readonly Bytes[]): Rule | undefined {
    const isCommand = (pattern: Bytes): boolean => this.#matchesCommand(pattern, path, args.join(' '));
    const deciding = this.rulesFor(user).findLast(
      ({ runAs, command }) =>
        this.#holds(itemsOf(runAs.split(':')[0] ?? ''), (item) => this.#names(item, target)) &&
        this.#holds([command.replace(/^!/, '')], isCommand),
    );
    return deciding?.command.startsWith('!') ? undefined : deciding;
  }

  #holds(list: readonly Bytes[], matches: (item: Bytes) => boolean): boolean {
    const deciding = list.findLast((entry) => {
      const item = entry.replace(/^!/, '');
      const members = this.#aliases.get(item) ?? [item];
      this.#proc.spend(10 * members.length);
      return members.some((member) => member === 'ALL' || matches(member));
    });
    return deciding !== undefined && !deciding.startsWith('!');
  }

  #names(item: Bytes, user: User): boolean {
    if (!item.startsWith('%')) return item === user.name || item === `#${user.uid}`;
    const group = this.#proc.accounts.group(item.slice(1));
    return group !== undefined && (group.gid === user.gid || group.members.includes(user.name));
  }

  #matchesCommand(pattern: Bytes, path: Bytes, args: Bytes): boolean {
    const [program = '', ...wanted] = wordsOf(pattern);
    const glob = this.#inRealDirectory(program.endsWith('/') ? `${program}*` : program);
    if (!matchesGlob(glob, this.#inRealDirectory(path), { pathname: true })) return false;
    return wanted.length === 0 || matchesGlob(wanted.join(' ').replace(/^""$/, ''), args);
  }

  /** /bin/systemctl and /usr/bin/systemctl are one program. */
  #inRealDirectory(path: Bytes): Bytes {
    const directory = directoryName(path);
    return this.#files.peek(directory) ? joinPath(this.#files.find(directory).path, baseName(path)) : path;
  }

  #read(path: Bytes): boolean {
    const inode = this.#files.peek(path);
    if (inode?.kind !== 'file') this.#proc.warn(`unable to open ${path}: No such file or directory`);
    else if (inode.uid !== 0) this.#proc.warn(`${path} is owned by uid ${inode.uid}, should be 0`);
    else if (inode.mode & WORLD_WRITABLE) this.#proc.warn(`${path} is world writable`);
    else if (!this.#seen.has(path)) {
      this.#seen.add(path);
      const text = textOf(sliceContent(inode.content, 0, CONFIG_BYTES));
      this.#proc.spend(100 + text.length + 100 * this.#seen.size);
      for (const [index, line] of linesOf(text.replaceAll('\\\n', ' ')).entries()) {
        if (!this.#take(trim(line))) this.#proc.printError(`${path}:${index + 1}: syntax error\n${line}\n`);
      }
      return true;
    }
    return false;
  }

  #take(line: Bytes): boolean {
    const [keyword = '', operand = ''] = wordsOf(line);
    const rest = trim(line.slice(keyword.length));
    if (/^[@#]includedir$/.test(keyword)) this.#readDirectory(operand);
    else if (/^[@#]include$/.test(keyword)) this.#read(operand);
    else if (keyword.startsWith('Defaults')) this.defaults.push(rest);
    else if (/^(User|Runas|Host|Cmnd|Cmd)_Alias$/.test(keyword)) {
      const equals = rest.indexOf('=');
      const members = itemsOf(rest.slice(equals + 1));
      this.#aliases.set(trim(rest.slice(0, equals)), members);
    } else if (line !== '' && !/^#(?!\d)/.test(line)) {
      const rules = parseRules(trim(line.split(/[ \t]#(?!\d)/)[0] ?? ''));
      for (const rule of rules ?? []) this.#rules.push(rule);
      return rules !== undefined;
    }
    return true;
  }

  #readDirectory(directory: Bytes): void {
    const names = this.#files.peek(directory)?.kind === 'directory' ? this.#files.list(directory) : [];
    for (const name of names) if (!/\.|~$/.test(name)) this.#read(joinPath(directory, name));
  }
}
