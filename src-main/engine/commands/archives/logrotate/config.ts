import { LimitError, NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import { SHELL_NESTING } from '../../../limits.ts';
import { type Bytes, joinLines, linesOf, trim, wordsOf } from '../../../text/bytes.ts';
import { MIB, parseSize } from '../../../text/sizes.ts';
import { joinPath } from '../../../world/files/paths.ts';
import { must } from '../../operands.ts';

const SWITCHES = wordsOf('compress delaycompress copy copytruncate missingok dateext sharedscripts ifempty');
const SCRIPTS = wordsOf('firstaction prerotate postrotate lastaction');
const PERIODS = wordsOf('hourly daily weekly monthly yearly');
const LACKING = wordsOf(`addextension allowhardlink compresscmd compressext compressoptions createolddir dateyesterday
  datehourago extension mail mailfirst maillast minage preremove renamecopy shred start tabooext taboopat uncompresscmd`);
/** Files that package managers and editors leave in a directory of settings. */
const TABOO = /(~|,v|\.(bak|disabled|swp|old|orig|new|dpkg-\w+|ucf-\w+))$/;

export interface Policy {
  switches: Set<string>;
  scripts: Map<string, Bytes>;
  /** One of the periods, or `size`. */
  trigger: string;
  size: number;
  maxsize?: number;
  minsize?: number;
  maxage?: number;
  rotate: number;
  dateformat?: Bytes;
  olddir?: Bytes;
  /** The mode, owner and group of the new log, as far as they were given. */
  create?: Bytes[];
  su?: Bytes[];
}

export interface Stanza extends Policy {
  patterns: Bytes[];
}

function amount(name: string, text: Bytes | undefined): number {
  const value = parseSize(text ?? '');
  if (value === undefined) throw new CommandError(`bad ${name === 'rotate' ? 'rotation count' : name} '${text ?? ''}'`);
  return value;
}

function apply(policy: Policy, name: string, values: Bytes[]): void {
  const negated = name.replace(/^not?(?=ifempty)|^no/, '');
  if (SWITCHES.includes(name)) policy.switches.add(name);
  else if (SWITCHES.includes(negated)) policy.switches.delete(negated);
  else if (PERIODS.includes(name)) policy.trigger = name;
  else if (name === 'size') Object.assign(policy, { trigger: name, size: amount(name, values[0]) });
  else if (name === 'maxsize' || name === 'minsize' || name === 'maxage' || name === 'rotate')
    policy[name] = amount(name, values[0]);
  else if (name === 'dateformat' || name === 'olddir') policy[name] = values[0];
  else if (name === 'create' || name === 'su') policy[name] = values;
  else if (name === 'nocreate' || name === 'noolddir') policy[name === 'nocreate' ? 'create' : 'olddir'] = undefined;
  else if (LACKING.includes(name)) throw new CommandError(new NotSimulated(`the directive ${name}`).message);
  else if (name !== 'nomail') throw new CommandError(`unknown option '${name}'`);
}

/** Reads config files. A stanza with a fault is reported and left out, and the rest still count. */
export class Config {
  readonly stanzas: Stanza[] = [];
  readonly errors: Bytes[] = [];
  readonly sources: Bytes[] = [];
  readonly #defaults: Policy = {
    switches: new Set(['ifempty']),
    scripts: new Map(),
    trigger: 'size',
    size: MIB,
    rotate: 0,
  };
  readonly #proc: Proc;

  constructor(proc: Proc) {
    this.#proc = proc;
  }

  read(path: Bytes, depth = 0): void {
    const { files, isRoot } = this.#proc;
    if (depth > SHELL_NESTING)
      throw new LimitError(`files include each other more than ${SHELL_NESTING} deep (the nesting limit)`);
    const inode = must(`cannot stat ${path}`, () => files.stat(path));
    if (inode.kind === 'directory') {
      const names = must(`cannot open directory ${path}`, () => files.list(path)).filter((name) => !TABOO.test(name));
      for (const name of names) this.read(joinPath(path, name), depth + 1);
    } else if (isRoot && inode.mode & 0o022) {
      this.errors.push(`Ignoring ${path} because it is writable by group or others.`);
    } else if (isRoot && inode.uid !== 0) {
      this.errors.push(`Ignoring ${path} because the file owner is wrong (should be root or user with uid 0).`);
    } else {
      this.#proc.spend(100 + inode.size);
      this.sources.push(path);
      this.#parse(path, linesOf(must(`failed to open config file ${path}`, () => files.read(path))), depth);
    }
  }

  #parse(path: Bytes, lines: readonly Bytes[], depth: number): void {
    const rest = lines.toReversed();
    const patterns: Bytes[] = [];
    let open: { stanza: Stanza; errors: number } | undefined;
    const take = (line: Bytes): void => {
      if (line === '}') {
        if (!open) throw new CommandError("unexpected } (missing previous '{')");
        if (open.errors === this.errors.length) this.stanzas.push(open.stanza);
        else this.errors.push(`found error in ${open.stanza.patterns.join(' ')} , skipping`);
        open = undefined;
      } else if (!open && /^[/"'{]/.test(line)) {
        patterns.push(
          ...(line.match(/"[^"]*"|'[^']*'|[^ \t{]+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, '')),
        );
        if (line.endsWith('{')) open = { stanza: this.#stanza(patterns.splice(0)), errors: this.errors.length };
      } else this.#directive(open?.stanza ?? this.#defaults, line, rest, depth);
    };
    while (rest.length > 0) {
      const line = trim(rest.pop() ?? '');
      try {
        if (line !== '' && !line.startsWith('#')) take(line);
      } catch (error) {
        if (!(error instanceof CommandError)) throw error;
        this.errors.push(`${path}:${lines.length - rest.length} ${error.message}`);
      }
    }
    if (open || patterns.length > 0)
      this.errors.push(`${path}:${lines.length} missing '${open ? '}' : '{'}' after log files definition`);
  }

  #stanza(patterns: Bytes[]): Stanza {
    const { switches, scripts } = this.#defaults;
    return { ...this.#defaults, switches: new Set(switches), scripts: new Map(scripts), patterns };
  }

  #directive(policy: Policy, line: Bytes, rest: Bytes[], depth: number): void {
    const [name = '', ...values] = wordsOf(line.replace('=', ' '));
    if (name === 'include') this.read(values[0] ?? '', depth + 1);
    else if (SCRIPTS.includes(name)) {
      const end = rest.findLastIndex((later) => trim(later) === 'endscript');
      if (end < 0) throw new CommandError('prerotate, postrotate or preremove without endscript');
      policy.scripts.set(name, joinLines(rest.splice(end).slice(1).reverse()));
    } else apply(policy, name, values);
  }
}
