import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines, linesOf } from '../../text/bytes.ts';

function summaryOf(message: Bytes, index: number): Bytes {
  const [, sender = '', date = ''] = /^From (\S+) +(.{0,16})/.exec(message) ?? [];
  const subject = /^Subject: (.*)/m.exec(message)?.[1] ?? '';
  const size = `${String(linesOf(message).length).padStart(3)}/${String(message.length).padEnd(5)}`;
  return `${index === 0 ? '>' : ' '}N ${String(index + 1).padStart(3)} ${sender.slice(0, 18).padEnd(18)} ${date} ${size} ${subject}`;
}

export const mail = defineCommand({
  name: 'mail',
  aliases: ['mailx'],
  summary: 'read your mail',
  usage: '[-H | -p | -e] [-u USER]',
  options: {
    headers: { flags: '-H --headers', help: 'one line for each message' },
    print: { flags: '-p --print -r --read', help: 'print every message' },
    exists: { flags: '-e --exist', help: 'only succeed if there is mail' },
    user: { flags: '-u --user', value: 'USER', help: "read this account's mail" },
  },
  notSimulated: '-a -A -E -f --file -F -i -n -N -q -s --subject -t -V',
  notes: 'It has no prompt, and sends nothing.',
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new NotSimulated('sending mail');
    const user = options.user ?? proc.accounts.userName(proc.process.uid);
    const path = `/var/mail/${user}`;
    const text = proc.files.peek(path) ? yield* proc.open(path).all() : '';
    proc.spend(text.length);
    if (options.exists) return text === '' ? 1 : 0;
    if (text === '') {
      proc.printError(`No mail for ${user}\n`);
      return 1;
    }
    proc.print(options.print ? text : joinLines(text.split(/^(?=From )/m).map(summaryOf)));
    if (!options.print && !options.headers) throw new NotSimulated('the prompt ("mail -p" prints the messages)');
    return 0;
  },
});
