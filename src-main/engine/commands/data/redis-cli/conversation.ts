import { NotSimulated } from '../../../errors.ts';
import { NOT_SIMULATED_STATUS } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { type Run, Signalled } from '../../../kernel/run.ts';
import type { Terminal } from '../../../kernel/terminal.ts';
import { splitWords } from '../../../services/redis/words.ts';
import { type Bytes, joinLines, lowerCase } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { errorIn, formatted, raw, textIn } from './format.ts';
import { HANDLERS, spelled } from './handlers/execute.ts';
import { CLOSED, type Link, LinkError } from './link.ts';

/** How many times a display with no end of its own is refreshed when nobody is there to press Ctrl-C. */
export const UNATTENDED_ROUNDS = 5;

export const COMMAND_NAMES = [...HANDLERS.keys()].map(spelled).sort();
export const COMMAND_LIST = COMMAND_NAMES.join(', ').replace(/(.{1,100})(?: |$)/g, '  $1\n');

export interface Conversation {
  proc: Proc;
  link: Link;
  isRaw: boolean;
  /** An error reply ends the program. */
  stopsAtError: boolean;
  pauseMs: number;
}

function* monitor({ proc, link }: Conversation): Run<void> {
  try {
    for (let round = 0; proc.terminal?.attended || round < UNATTENDED_ROUNDS; round++) {
      yield* proc.sleep(SECOND, 'follow');
      const feed = link.client?.feed;
      if (!feed) throw new LinkError(CLOSED);
      proc.print(joinLines(feed.splice(0)));
      yield* proc.pause();
    }
    proc.warn(`MONITOR stopped after ${UNATTENDED_ROUNDS} seconds, since nobody can press Ctrl-C`);
  } finally {
    if (link.client) link.client.feed = null;
  }
}

/** Sends a command and prints its reply. Below zero, `times` has no end. */
export function* say(conversation: Conversation, words: Bytes[], times = 1): Run {
  const { proc, link, isRaw, stopsAtError, pauseMs } = conversation;
  for (let round = 0; times < 0 || round < times; round++) {
    if (round > 0 && pauseMs > 0) yield* proc.sleep(pauseMs, times < 0 ? 'follow' : 'sleep');
    const reply = yield* link.send(words);
    const error = errorIn(reply);
    if (error && stopsAtError) throw new LinkError(error);
    const text = textIn(reply) ?? `${isRaw ? raw(reply) : formatted(reply)}\n`;
    proc.spend(text.length / 8);
    proc.print(text);
    if (link.client?.feed) yield* monitor(conversation);
  }
  return 0;
}

/** Runs a typed or piped line, after which the next one is read whatever happened. */
function* sayLine(conversation: Conversation, line: Bytes): Run {
  const { proc } = conversation;
  proc.spend(line.length / 4);
  const words = splitWords(line);
  try {
    if (!words) proc.print('Invalid argument(s)\n');
    else if (words.length === 0) return 0;
    else if (/^(help|\?)$/i.test(words[0] ?? '')) proc.print(`These commands are simulated:\n${COMMAND_LIST}`);
    else if (/^clear$/i.test(words.join(' '))) proc.print(proc.screen ? '\x1b[H\x1b[2J' : '');
    else if (words.length > 1 && /^[1-9]\d*$/.test(words[0] ?? ''))
      yield* say(conversation, words.slice(1), Number(words[0]));
    else yield* say(conversation, words);
    return 0;
  } catch (error) {
    if (!(error instanceof NotSimulated)) throw error;
    proc.warn(error.message);
    return NOT_SIMULATED_STATUS;
  }
}

const isFarewell = (line: Bytes): boolean => /^\s*(quit|exit)\s*$/i.test(line);

export function* readScript(conversation: Conversation): Run {
  const { stdin } = conversation.proc;
  let status = 0;
  yield* conversation.link.open();
  for (let line = yield* stdin.line(); line !== null && !isFarewell(line); line = yield* stdin.line()) {
    status = Math.max(status, yield* sayLine(conversation, line));
  }
  return status;
}

/** At the prompt, neither a lost connection nor Ctrl-C ends the program. */
function* survive(proc: Proc, action: Run<unknown>): Run {
  try {
    return Number((yield* action) ?? 0);
  } catch (error) {
    if (error instanceof LinkError) proc.printError(`${error.message}\n`);
    else if (!(error instanceof Signalled && error.signal === 'INT')) throw error;
    return 1;
  }
}

function complete(typed: Bytes): { start: number; candidates: Bytes[] } {
  const start = typed.lastIndexOf(' ') + 1;
  const names = COMMAND_NAMES.map(lowerCase).filter((name) => name.startsWith(lowerCase(typed)));
  return { start, candidates: [...new Set(names.flatMap((name) => name.slice(start).split(' ', 1)))] };
}

export function* interact(conversation: Conversation, terminal: Terminal): Run {
  const { proc, link } = conversation;
  let status = yield* survive(proc, link.open());
  for (;;) {
    const line = yield* terminal.readLine(proc, { prompt: link.prompt, program: 'redis-cli', status, complete });
    if (line === null || isFarewell(line)) return 0;
    status = 0;
    for (const each of line.split('\n')) {
      if (isFarewell(each)) return 0;
      status = yield* survive(proc, sayLine(conversation, each));
    }
  }
}
