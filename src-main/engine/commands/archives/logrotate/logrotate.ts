import { defineCommand } from '../../../kernel/command.ts';
import { runProgram } from '../../../kernel/exec.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { hasWildcards, matchesGlob } from '../../../text/glob.ts';
import { strftime } from '../../../text/time.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { directoryName, joinPath, namesIn } from '../../../world/files/paths.ts';
import { must } from '../../operands.ts';
import { Config, type Stanza } from './config.ts';
import { Rotation } from './rotation.ts';
import { formatState, parseState, reasonToWait, type State } from './schedule.ts';

const STATE_FILE = '/var/lib/logrotate/status';

const OPTIONS = {
  force: { flags: '-f --force', help: 'rotate even what is not due' },
  debug: { flags: '-d --debug', help: 'say what is due, and change nothing' },
  verbose: { flags: '-v --verbose', help: 'say what is done' },
  state: { flags: '-s --state', value: 'FILE', help: `use this in place of ${STATE_FILE}` },
} as const;

function logsMatching(proc: Proc, pattern: Bytes): Bytes[] {
  let paths = ['/'];
  for (const part of namesIn(pattern)) {
    paths = paths.flatMap((directory) => {
      const names = attempt(() => proc.files.list(directory));
      if (names instanceof SystemError) return [];
      proc.spend(40 + names.length * part.length);
      const matching = names.filter(
        (name) => matchesGlob(part, name) && (part.startsWith('.') || !name.startsWith('.')),
      );
      return matching.map((name) => joinPath(directory, name));
    });
  }
  return hasWildcards(pattern) && paths.length > 0
    ? paths.filter((path) => proc.files.peek(path)?.kind !== 'directory')
    : [pattern];
}

class Session {
  status = 0;
  #state: State = new Map();
  readonly #seen = new Set<Bytes>();
  readonly #proc: Proc;
  readonly #options: Arguments<typeof OPTIONS>['options'];

  constructor(proc: Proc, options: Arguments<typeof OPTIONS>['options']) {
    this.#proc = proc;
    this.#options = options;
  }

  *run(paths: readonly Bytes[]): Run<void> {
    const { files } = this.#proc;
    const { debug, state: statePath = STATE_FILE } = this.#options;
    if (debug) this.#say('warning: logrotate in debug mode does nothing except printing debug messages!\n');
    const config = new Config(this.#proc);
    for (const path of paths) yield* this.#tries(() => config.read(path));
    for (const source of config.sources) this.#say(`reading config file ${source}`);
    for (const message of config.errors) this.#fail(message);
    this.#say(`Reading state from file: ${statePath}\n\nHandling ${config.stanzas.length} logs`);
    const opened = yield* this.#tries(() =>
      must(`error opening state file ${statePath}`, () => {
        if (!debug && statePath === STATE_FILE) files.makeDirectories(directoryName(statePath));
        if (!debug) files.openToWrite(statePath, 'append', 0o644);
        this.#proc.spend(files.peek(statePath)?.size ?? 0);
        if (files.peek(statePath)) this.#state = parseState(files.read(statePath));
      }),
    );
    if (!opened) return;
    for (const stanza of config.stanzas) yield* this.#tries(() => this.#handle(stanza));
    if (debug) return;
    yield* this.#tries(() =>
      must(`error writing state file ${statePath}`, () => files.write(statePath, formatState(this.#state))),
    );
  }

  *#handle(stanza: Stanza): Run<void> {
    const { patterns, rotate, trigger, size, switches } = stanza;
    const when = trigger === 'size' ? `${size} bytes` : trigger;
    this.#say(
      `\nrotating pattern: ${patterns.join(' ')}  ${this.#options.force ? 'forced from command line' : when} (${rotate} rotations)`,
    );
    const due: Rotation[] = [];
    for (const log of patterns.flatMap((pattern) => logsMatching(this.#proc, pattern))) {
      yield* this.#tries(() => {
        if (this.#isDue(log, stanza)) due.push(new Rotation(this.#proc, log, stanza, (line) => this.#say(line)));
      });
    }
    if (due.length === 0 || this.#options.debug) return;
    const shared = switches.has('sharedscripts');
    yield* this.#script(stanza, 'firstaction', patterns.join(' '));
    for (const group of shared ? [due] : due.map((one) => [one])) {
      yield* this.#tries(() => this.#rotate(stanza, group, shared ? patterns.join(' ') : (group[0]?.log ?? '')));
    }
    yield* this.#script(stanza, 'lastaction', patterns.join(' '));
  }

  #isDue(log: Bytes, stanza: Stanza): boolean {
    const { files, world } = this.#proc;
    if (this.#seen.has(log)) throw new CommandError(`duplicate log entry for ${log}`);
    this.#seen.add(log);
    this.#say(`considering log ${log}`);
    if (!files.peek(log) && stanza.switches.has('missingok')) {
      this.#say(`  log ${log} does not exist -- skipping`);
      return false;
    }
    const inode = must(`stat of ${log} failed`, () => files.stat(log, false));
    if (inode.kind !== 'file') throw new CommandError(`${log} is not a regular file -- skipping`);
    const parent = files.stat(directoryName(log));
    if (this.#proc.isRoot && !stanza.su && (parent.mode & 0o002 || (parent.mode & 0o020 && parent.gid !== 0))) {
      throw new CommandError(
        `skipping "${log}" because parent directory has insecure permissions; set "su" in the config file`,
      );
    }
    const last = this.#state.get(log) ?? world.now;
    this.#state.set(log, last);
    this.#say(`  Now: ${strftime('%F %R', world.now)}\n  Last rotated at ${strftime('%F %R', last)}`);
    const scheduled = this.#options.force ? undefined : reasonToWait(stanza, inode.size, last, world.now);
    const reason = inode.size === 0 && !stanza.switches.has('ifempty') ? 'log is empty' : scheduled;
    this.#say(reason ? `  log does not need rotating (${reason})` : '  log needs rotating');
    return reason === undefined;
  }

  *#rotate(stanza: Stanza, group: readonly Rotation[], subject: Bytes): Run<void> {
    const ready = yield* this.#each(stanza, group, (rotation) => rotation.prepare());
    if (ready.length > 0) yield* this.#script(stanza, 'prerotate', subject);
    const rotated = yield* this.#each(stanza, ready, (rotation) => rotation.rotate());
    for (const { log } of rotated) this.#state.set(log, this.#proc.world.now);
    if (rotated.length > 0) yield* this.#script(stanza, 'postrotate', subject);
    yield* this.#each(stanza, rotated, (rotation) => rotation.finish());
  }

  /** Takes one step for each log, as the stanza's `su` user. Gives those for which it went well. */
  *#each({ su }: Stanza, rotations: readonly Rotation[], step: (rotation: Rotation) => Run<void>): Run<Rotation[]> {
    const { process, accounts, isRoot } = this.#proc;
    const { uid, gid, groups } = process;
    if (su) {
      const user = accounts.user(su[0] ?? '');
      const group = su[1] === undefined ? user : accounts.group(su[1]);
      if (!user || !group) throw new CommandError(`unknown ${user ? 'group' : 'user'} '${su[user ? 1 : 0]}'`);
      if (!isRoot && user.uid !== uid) throw new CommandError('error switching euid: Operation not permitted');
      if (isRoot) Object.assign(process, { uid: user.uid, gid: group.gid, groups: [group.gid] });
    }
    try {
      const done: Rotation[] = [];
      for (const rotation of rotations) if (yield* this.#tries(() => step(rotation))) done.push(rotation);
      return done;
    } finally {
      Object.assign(process, { uid, gid, groups });
    }
  }

  *#script({ scripts, switches }: Stanza, name: string, subject: Bytes): Run<void> {
    const script = scripts.get(name);
    if (script === undefined) return;
    this.#say(`running ${name} script`);
    if ((yield* runProgram(this.#proc, ['/bin/sh', '-c', script, 'logrotate_script', subject])) === 0) return;
    throw new CommandError(
      `error running ${switches.has('sharedscripts') ? '' : 'non-'}shared ${name} script for '${subject}'`,
    );
  }

  *#tries(work: () => Run<void> | undefined | void): Run<boolean> {
    try {
      this.#proc.spend(200);
      yield* work() ?? [];
      return true;
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      this.#fail(error.message);
      return false;
    }
  }

  #fail(message: Bytes): void {
    this.#proc.printError(`error: ${message}\n`);
    this.status = 1;
  }

  #say(line: Bytes): void {
    if (this.#options.verbose || this.#options.debug) this.#proc.printError(`${line}\n`);
  }
}

export const logrotate = defineCommand({
  name: 'logrotate',
  summary: 'rotate and compress logs',
  usage: '[OPTION]... CONFIG_FILE...',
  admin: true,
  options: OPTIONS,
  notSimulated: '-m --mail -l --log --skip-state-lock --wait-for-state-lock --usage -?',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing config file');
    const session = new Session(proc, options);
    yield* session.run(operands);
    return session.status;
  },
});
