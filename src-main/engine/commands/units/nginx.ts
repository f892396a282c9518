import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { becomeDaemon } from '../../services/daemons.ts';
import {
  describeErrno,
  loadConfig,
  MAIN_CONFIG,
  type NginxConfig,
  readDirectives,
} from '../../services/nginx/config.ts';
import { logLine, logPaths, nginx as server } from '../../services/nginx/nginx.ts';
import { ConfigError } from '../../services/nginx/syntax.ts';
import { type Bytes, joinLines, trim } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { WRITE } from '../../world/files/lookup.ts';
import { directoryName } from '../../world/files/paths.ts';
import { addProcess, sendSignal } from '../../world/processes.ts';
import type { Signal } from '../../world/signals.ts';

const LOAD_WORK = 2000;
const START_WORK = 10_000;

const SIGNALS = new Map<string, Signal>([
  ['reload', 'HUP'],
  ['reopen', 'USR1'],
  ['stop', 'TERM'],
  ['quit', 'QUIT'],
]);

function requireWritable(proc: Proc, path: Bytes): void {
  const inode = proc.files.peek(path) ?? proc.files.peek(directoryName(path));
  if (inode && proc.files.can(inode, WRITE)) return;
  throw new ConfigError(`open() "${path}" failed ${describeErrno(new SystemError(inode ? 'EACCES' : 'ENOENT'))}`);
}

function test(proc: Proc, path: Bytes, config: NginxConfig, quiet: boolean, dump: boolean): void {
  if (!quiet) proc.warn(`the configuration file ${path} syntax is ok`);
  for (const file of [config.pidFile, ...logPaths(config)]) requireWritable(proc, file);
  if (!quiet) proc.warn(`configuration file ${path} test is successful`);
  const included: Bytes[] = [];
  if (dump) readDirectives(proc, path, included);
  for (const file of included) proc.print(`# configuration file ${file}:\n${proc.files.read(file)}\n`);
}

function signalMaster(proc: Proc, config: NginxConfig, word: Bytes, signal: Signal): void {
  const text = attempt(() => proc.files.read(config.pidFile));
  if (text instanceof SystemError)
    throw new CommandError(`[error] open() "${config.pidFile}" failed ${describeErrno(text)}`);
  const pid = Number(trim(text));
  const failure = `[alert] kill(${pid}, ${word}) failed`;
  if (!proc.host.processes.has(pid)) throw new CommandError(`${failure} (3: No such process)`);
  if (!proc.isRoot) throw new CommandError(`${failure} (1: Operation not permitted)`);
  sendSignal(proc.host, pid, signal);
  proc.changed('unit', signal === 'HUP' || signal === 'USR1' ? 'reloaded' : 'stopped', 'nginx');
}

function startByHand(proc: Proc, path: Bytes): number {
  const { world, host } = proc;
  const process = addProcess(world, host, proc.process, { role: 'scenery', name: 'nginx', parent: 1, tty: null });
  const complaints = becomeDaemon({ world, host, process }, server, { name: 'nginx', build: '' }, [
    'nginx',
    '-c',
    path,
  ]);
  proc.printError(joinLines(complaints));
  if (complaints.length === 0) proc.changed('unit', 'started', 'nginx');
  return complaints.length === 0 ? 0 : 1;
}

export const nginx = defineCommand({
  name: 'nginx',
  summary: 'test, signal or start the web server',
  usage: '[-tTqv] [-s SIGNAL] [-c FILE] [-g DIRECTIVES]',
  admin: true,
  options: {
    test: { flags: '-t', help: 'check the configuration' },
    dump: { flags: '-T', help: 'check the configuration and print all of it' },
    quiet: { flags: '-q', help: 'print only errors while checking' },
    version: { flags: '-v', help: 'print the version' },
    signal: { flags: '-s', value: 'SIGNAL', help: 'tell the master process to stop, quit, reopen or reload' },
    config: { flags: '-c', value: 'FILE', help: `read this instead of ${MAIN_CONFIG}` },
    globals: { flags: '-g', value: 'DIRECTIVES', help: 'only "daemon on" and "master_process on"' },
  },
  notSimulated: '-V -p -e -h -?',
  describeMisuse: ({ flag, message }) => (flag ? `nginx: invalid option: "${flag.slice(1)}"\n` : `nginx: ${message}\n`),
  *run(proc, { options, operands }): Run {
    const path = options.config ?? MAIN_CONFIG;
    const isTest = options.test || options.dump;
    const signal = SIGNALS.get(options.signal ?? '');
    if (operands.length > 0) throw new CommandError(`invalid option: "${operands[0]}"`);
    if (options.signal && !signal) throw new CommandError(`invalid option: "-s ${options.signal}"`);
    if (options.globals?.replace(/(daemon|master_process) on;| /g, ''))
      throw new NotSimulated(`-g '${options.globals}'`);
    if (options.version) proc.printError('nginx version: nginx/1.22.1\n');
    if (options.version && !isTest) return 0;
    proc.spend(isTest || signal ? LOAD_WORK : START_WORK);
    if (!isTest && !signal) return startByHand(proc, path);
    proc.consulted('nginx-config');
    try {
      const config = loadConfig(proc, path);
      if (isTest) test(proc, path, config, options.quiet, options.dump);
      else if (signal) signalMaster(proc, config, options.signal ?? '', signal);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      proc.printError(logLine(proc, 'emerg', error.message));
      if (isTest) proc.warn(`configuration file ${path} test failed`);
      return 1;
    }
    yield;
    return 0;
  },
});
