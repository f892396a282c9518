import { spawn } from '../../../kernel/exec.ts';
import type { Descriptors, Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { Accounts, loginEnvironment, type User } from '../../../world/accounts.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { log } from '../../../world/journal.ts';
import { sendSignal } from '../../../world/processes.ts';
import type { Host } from '../../../world/world.ts';

/** How a client on one host comes to have a process on another. */
export interface Entrance {
  host: Host;
  user: User;
  /** The program that let them in, and its process. */
  service: 'sshd' | 'login';
  parentPid: number;
  tty: string | null;
  descriptors: Descriptors;
}

/** Starts a process on the far host. It keeps the client's job and terminal, so its work and changes are the player's. */
export function enter(client: Proc, entrance: Entrance, body: (far: Proc) => Run): Proc {
  const { host, user, service, parentPid, tty, descriptors } = entrance;
  const { world } = client;
  const process = {
    ...new Accounts(world, host).credentials(user),
    name: service,
    title: `${service}: ${user.name}@${tty ?? 'notty'}`,
    parent: parentPid,
    cwd: filesAsRoot(world, host).peek(user.home) ? user.home : '/',
    env: loginEnvironment(user).set('TERM', (tty && client.env.get('TERM')) || 'dumb'),
    tty,
    unit: null,
    umask: 0o022,
    niceness: 0,
    openFilesLimit: 1024,
  };
  return client.machine.fork(client, { host, descriptors, process }, function* (far): Run {
    far.ignoredSignals = [];
    try {
      return yield* body(far);
    } finally {
      const message = `pam_unix(${service}:session): session closed for user ${user.name}`;
      log(world, host, { tag: service, pid: far.process.pid, facility: 'auth', message });
    }
  });
}

/** Ends what runs in a session as the loss of its terminal would: only a job that ignores SIGHUP lives on. */
export function hangUp(far: Proc): void {
  const isInside = (proc: Proc | null): boolean => proc !== null && (proc.parent === far || isInside(proc.parent));
  for (const proc of far.machine.procs.filter(isInside))
    sendSignal(proc.host, proc.process.pid, proc.background && !far.background ? 'HUP' : 'KILL');
}

/** Runs the user's shell on the far host: a login shell, or with `-c` if there is a command. */
export function startShell(client: Proc, entrance: Entrance, command: Bytes): Proc {
  return enter(client, entrance, function* (far): Run {
    const { shell: program } = entrance.user;
    const shell = spawn(far, command ? [program, '-c', command] : [program, '--login'], {
      describeFailure: (error) => `${program}: ${error.message}`,
    });
    const isOver = (): boolean => shell.exit !== undefined || client.exit !== undefined;
    try {
      while (!isOver()) yield { ready: isOver };
      return shell.status;
    } finally {
      if (!shell.exit) hangUp(far);
    }
  });
}
