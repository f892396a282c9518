import { defineCommand } from '../../../kernel/command.ts';
import { type Arguments, parseArguments } from '../../../kernel/options.ts';
import type { Descriptors, Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { ContentStream, pipe, type Stream } from '../../../kernel/streams.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import {
  type Channel,
  CLIENT_OPTIONS,
  isCarried,
  openChannel,
  reportingFailure,
  SSH_FAILED,
  SshFailure,
} from './client.ts';
import { hangUp, startShell } from './far-side.ts';

/** How long a command's session stays frozen before the client gives up on it. */
const KEEPALIVE_MS = 30 * SECOND;

const OPTIONS = {
  user: { flags: '-l', value: 'USER', help: 'log in as this user' },
  port: { flags: '-p', value: 'PORT', help: 'connect to this port' },
  tty: { flags: '-t', help: 'give the command a terminal' },
  noTty: { flags: '-T', help: 'give the shell no terminal' },
  noInput: { flags: '-n', help: 'read nothing from standard input' },
  ...CLIENT_OPTIONS,
} as const;

const GRAMMAR = {
  options: OPTIONS,
  notSimulated: '-6 -a -B -b -c -D -E -e -F -f -G -g -I -i -K -k -L -M -m -N -O -Q -R -S -s -V -W -w -X -x -Y -y',
  parsing: 'posix',
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function start(
  proc: Proc,
  { server, user }: Channel,
  tty: string | null,
  descriptors: Descriptors,
  command: Bytes,
): Proc {
  const parentPid = server.process.pid;
  return startShell(proc, { host: server.host, user, service: 'sshd', parentPid, tty, descriptors }, command);
}

/** The far shell uses this terminal itself, so prompts, full screens and Ctrl-C are its own. */
function* onTerminal(proc: Proc, channel: Channel, command: Bytes, quiet: boolean): Run {
  const far = start(proc, channel, proc.terminal?.name ?? null, proc.descriptors, command);
  while (!far.exit) {
    const { now } = proc.world;
    yield { ready: () => far.exit !== undefined || proc.world.now > now };
    if (isCarried(proc, channel)) continue;
    hangUp(far);
    throw new SshFailure('client_loop: send disconnect: Broken pipe');
  }
  if (!quiet) proc.printError(`Connection to ${channel.name} closed.\n`);
  return far.status;
}

function* waitUntilCarried(proc: Proc, channel: Channel): Run<void> {
  const deadline = proc.world.now + KEEPALIVE_MS;
  while (!isCarried(proc, channel)) {
    if (proc.world.now >= deadline) throw new SshFailure(`Timeout, server ${channel.name} not responding.`);
    yield* proc.sleep(SECOND);
  }
}

/** Output comes back through pipes, which stand still while the path is gone. */
function* throughPipes(proc: Proc, channel: Channel, command: Bytes, stdin: Stream): Run {
  const pipes = [1, 2].map((fd) => ({ fd, ...pipe() }));
  const descriptors = new Map([[0, stdin], ...pipes.map(({ fd, writeEnd }): [number, Stream] => [fd, writeEnd])]);
  const far = start(proc, channel, null, descriptors, command);
  for (const { readEnd } of pipes) proc.hold(readEnd);
  const open = new Set(pipes);
  const writesBack = (other: Proc): boolean =>
    pipes.some(({ writeEnd }) => [...other.descriptors.values()].includes(writeEnd));
  // A job that is left behind keeps the session open only if it can still write to it.
  const isOver = (): boolean => far.exit !== undefined && !proc.machine.procs.some(writesBack);
  for (let wasOver = false; !wasOver; ) {
    const { now } = proc.world;
    yield { ready: () => proc.world.now > now || isOver() || [...open].some(({ readEnd }) => readEnd.readable) };
    yield* waitUntilCarried(proc, channel);
    wasOver = isOver();
    for (const each of open) {
      while (open.has(each) && each.readEnd.readable) {
        const segment = each.readEnd.take();
        if (segment === null) open.delete(each);
        else proc.write(proc.stream(each.fd), segment);
      }
    }
    yield* proc.pause();
  }
  return far.exit && 'status' in far.exit ? far.status : SSH_FAILED;
}

function* session(proc: Proc, target: Bytes, command: Bytes, options: Options): Run {
  const channel = yield* openChannel(proc, target, options);
  const stdin = options.noInput ? new ContentStream() : proc.stream(0);
  const wantsTty = options.tty || (command === '' && !options.noTty);
  if (wantsTty && stdin.terminal) return yield* onTerminal(proc, channel, command, options.quiet);
  if (wantsTty && !options.quiet)
    proc.printError('Pseudo-terminal will not be allocated because stdin is not a terminal.\n');
  return yield* throughPipes(proc, channel, command, stdin);
}

/** Options may also stand between the destination and the command. */
function destinationLast(words: readonly Bytes[]): Bytes[] {
  const operandsIn = (some: readonly Bytes[]): Bytes[] => parseArguments(GRAMMAR, ['ssh', ...some]).operands;
  const [target, ...rest] = operandsIn(words);
  if (target === undefined) return [...words];
  const command = operandsIn(rest);
  const flags = [...words.slice(0, -rest.length - 1), ...rest.slice(0, rest.length - command.length)];
  return [...flags.filter((word) => word !== '--'), '--', target, ...command];
}

export const ssh = defineCommand({
  name: 'ssh',
  summary: 'log in to another host, or run a command there',
  usage: '[OPTION]... [USER@]HOST [COMMAND]...',
  ...GRAMMAR,
  notes: `Your key opens your own account on every host, and root's key opens root's. There are no passwords.
When the path goes, a login is dropped, and a command freezes for ${KEEPALIVE_MS / SECOND} seconds first.`,
  prepare: destinationLast,
  usageStatus: SSH_FAILED,
  complete: ({ world }, operands) => (operands.length === 0 ? world.hosts.keys() : undefined),
  *run(proc, { options, operands: [target, ...words] }): Run {
    if (target !== undefined)
      return yield* reportingFailure(proc, options.quiet, session(proc, target, words.join(' '), options));
    proc.printError(
      'usage: ssh [-nqTtv] [-J destination] [-l login_name] [-o option] [-p port] destination [command]\n',
    );
    return SSH_FAILED;
  },
});
