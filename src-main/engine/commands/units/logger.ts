import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { strftime } from '../../text/time.ts';
import { type JournalEntry, log, PRIORITIES } from '../../world/journal.ts';
import { eachInput } from '../operands.ts';
import { FACILITY_CODES } from './journalctl/entries.ts';

const MESSAGE_BYTES = 1024;
const MESSAGE_WORK = 200;
const OLD_NAMES = new Map([
  ['panic', 'emerg'],
  ['error', 'err'],
  ['warn', 'warning'],
  ['authpriv', 'auth'],
  ['security', 'auth'],
  // Only the kernel may speak as the kernel.
  ['kern', 'user'],
]);

const isFacility = (name: string): name is JournalEntry['facility'] => Object.hasOwn(FACILITY_CODES, name);

function parsePriority(text: Bytes): Pick<JournalEntry, 'facility' | 'priority'> {
  const words = lowerCase(text.includes('.') ? text : `user.${text}`).split('.');
  const [facility = '', level = ''] = words.map((word) => OLD_NAMES.get(word) ?? word);
  const priority = PRIORITIES.find((name, index) => name === level || String(index) === level);
  if (/^(local[0-7]|mail|news|lpr|uucp|ftp|syslog)$/.test(facility)) throw new NotSimulated(`the facility ${facility}`);
  if (!isFacility(facility)) throw new CommandError(`unknown facility name: ${facility}`);
  if (!priority) throw new CommandError(`unknown priority name: ${level}`);
  return { facility, priority };
}

export const logger = defineCommand({
  name: 'logger',
  summary: 'write to the system log',
  usage: '[OPTION]... [MESSAGE]',
  options: {
    tag: { flags: '-t --tag', value: 'TAG', help: 'mark each line with this instead of your name' },
    priority: { flags: '-p --priority', value: 'FACILITY.LEVEL', help: 'instead of user.notice' },
    file: { flags: '-f --file', value: 'FILE', help: 'log the lines of a file' },
    skipEmpty: { flags: '-e --skip-empty', help: 'pass over empty lines' },
    echo: { flags: '-s --stderr', help: 'print each message on standard error too' },
    id: { flags: '-i', help: 'log the process id, as the journal always does' },
  },
  notSimulated: `--id --no-act --octet-count --prio-prefix -S --size -n --server -P --port -T --tcp -d --udp --rfc3164
    --rfc5424 --sd-id --sd-param --msgid -u --socket --socket-errors --journald -h -V`,
  *run(proc, { options, operands }): Run {
    const { pid, uid, unit } = proc.process;
    const { facility, priority } = parsePriority(options.priority ?? 'notice');
    const tag = (options.tag ?? proc.accounts.userName(uid)).slice(0, MESSAGE_BYTES);
    const code = FACILITY_CODES[facility] * PRIORITIES.length + PRIORITIES.indexOf(priority);
    const send = (line: Bytes): void => {
      if (line === '' && options.skipEmpty) return;
      for (let start = 0; start === 0 || start < line.length; start += MESSAGE_BYTES) {
        const message = line.slice(start, start + MESSAGE_BYTES);
        proc.spend(MESSAGE_WORK + message.length / 4);
        log(proc.world, proc.host, { tag, pid, unit: unit ?? undefined, facility, priority, message });
        if (options.echo) proc.printError(`<${code}>${strftime('%b %e %T', proc.world.now)} ${tag}: ${message}\n`);
      }
    };
    if (operands.length > 0) {
      if (options.file !== undefined) proc.warn('--file <file> and <message> are mutually exclusive; file is ignored');
      send(operands.join(' '));
      return 0;
    }
    const allRead = yield* eachInput(proc, [options.file ?? '-'], function* (input): Run<void> {
      for (let lines = yield* input.lines(); lines; lines = yield* input.lines()) lines.forEach(send);
    });
    return allRead ? 0 : 1;
  },
});
