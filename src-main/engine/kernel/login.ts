import type { Bytes } from '../text/bytes.ts';
import { Accounts, loginEnvironment, type User } from '../world/accounts.ts';
import { addProcess } from '../world/processes.ts';
import type { Host } from '../world/world.ts';
import { runCommand } from './command.ts';
import type { Job } from './job.ts';
import type { Machine } from './machine.ts';
import type { Proc } from './proc.ts';
import type { Stream } from './streams.ts';
import type { Terminal } from './terminal.ts';

/** The console still lets root in when /etc/passwd is gone. */
const RESCUE_USER: User = { name: 'root', uid: 0, gid: 0, home: '/', shell: '/bin/bash' };

export interface Login {
  host: Host;
  user: string;
  /** Whose home it has, if not its own, as after `sudo -E -s`. */
  homeOf?: string;
  terminal: Terminal;
  job: Job;
  /** `['-bash']` for a login shell, or such as `['bash', '-c', text]`. */
  argv: readonly Bytes[];
  stdin?: Stream;
}

/** Starts bash on a terminal. It needs no file on the host, so a wrecked host can still be looked at. */
export function login(machine: Machine, { host, user: name, homeOf = name, terminal, job, argv, stdin }: Login): Proc {
  const { world } = machine;
  const bash = machine.commands.get('bash');
  if (!bash) throw new Error('bash is not among the commands');
  const accounts = new Accounts(world, host);
  const user = accounts.user(name) ?? RESCUE_USER;
  const home = accounts.user(homeOf)?.home ?? user.home;
  const env = loginEnvironment({ ...user, home }).set('TERM', terminal.attended ? 'xterm-256color' : 'dumb');
  const identity = { ...accounts.credentials(user), cwd: home, env, tty: terminal.name };
  // As scenery it gets past the process limit: nobody may be locked out of their own drill.
  const process = addProcess(world, host, host.processes.get(1), {
    role: 'scenery',
    name: 'bash',
    title: argv.join(' '),
    ...identity,
  });
  process.role = 'task';
  const descriptors = new Map([
    [0, stdin ?? terminal.stream],
    [1, terminal.stream],
    [2, terminal.errorStream],
  ]);
  const heritage = { host, job, terminal, background: false, descriptors };
  return machine.adopt(process, null, heritage, (proc) => runCommand(proc, bash, argv, 'bash'));
}
