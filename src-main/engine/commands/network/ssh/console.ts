import { defineCommand } from '../../../kernel/command.ts';
import { waitFor } from '../../../kernel/exec.ts';
import { UsageError } from '../../../kernel/options.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { SECOND } from '../../../text/time.ts';
import { Accounts } from '../../../world/accounts.ts';
import { log } from '../../../world/journal.ts';
import { startShell } from './far-side.ts';

const ATTACH_MS = 5 * SECOND;
const TTY = 'ttyS0';

export const serialConsole = defineCommand({
  name: 'console',
  summary: "log in on a host's serial port, which needs no network",
  usage: 'HOST [COMMAND]...',
  image: 'many-hosts',
  options: {},
  parsing: 'posix',
  notes: `The console server has a line of its own to every host. It takes ${ATTACH_MS / SECOND} seconds to attach. Leave with exit.`,
  complete: ({ world }, operands) => (operands.length === 0 ? world.hosts.keys() : undefined),
  *run(proc, { operands: [name, ...words] }): Run {
    const { world, descriptors } = proc;
    if (name === undefined) throw new UsageError('missing host');
    const host = world.hosts.get(name);
    if (!host) throw new CommandError(`console '${name}' not found`);
    yield* proc.sleep(ATTACH_MS);
    const user = new Accounts(world, host).user(proc.accounts.userName(proc.process.uid));
    if (!user) throw new CommandError('Login incorrect');
    const message = `pam_unix(login:session): session opened for user ${user.name}(uid=${user.uid}) by LOGIN(uid=0)`;
    log(world, host, { tag: 'login', pid: host.nextPid, facility: 'auth', message });
    const announce = (text: string): void => proc.printError(words.length === 0 ? `[${text}]\n` : '');
    announce(`attached to ${TTY} of ${name}; leave with exit`);
    const entrance = { host, user, service: 'login', parentPid: 1, tty: TTY, descriptors } as const;
    const status = yield* waitFor(startShell(proc, entrance, words.join(' ')));
    announce('disconnect');
    return status;
  },
});
