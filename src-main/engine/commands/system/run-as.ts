import { type SpawnOptions, spawn } from '../../kernel/exec.ts';
import type { Proc } from '../../kernel/proc.ts';
import { type Run, Signalled } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { User } from '../../world/accounts.ts';
import { log, type Priority } from '../../world/journal.ts';
import { sendSignal } from '../../world/processes.ts';
import { defaultAction, type Signal } from '../../world/signals.ts';

const LOGGED_BYTES = 960;
const LOG_WORK = 600;

/** A program to run with someone else's rights. */
export interface Session extends Pick<SpawnOptions, 'describeFailure'> {
  /** PAM's name for the way in, such as `sudo` or `su-l`. */
  service: string;
  user: User;
  gid?: number;
  argv: readonly Bytes[];
  env: ReadonlyMap<string, Bytes>;
  cwd: Bytes;
}

export function logAuth(proc: Proc, priority: Priority, text: Bytes): void {
  proc.spend(LOG_WORK);
  const message = text.slice(0, LOGGED_BYTES);
  const { pid, unit } = proc.process;
  log(proc.world, proc.host, { tag: proc.name, pid, unit: unit ?? undefined, facility: 'auth', priority, message });
}

/** Waits for a child, passing on the signals that did not reach it too, and ends the way it ended. */
function* relayUntilExit(proc: Proc, child: Proc): Run<void> {
  const { pid } = child.process;
  const waiting: Signal[] = [];
  proc.onSignal = (signal: Signal): boolean => {
    if (defaultAction(signal) !== 'end') return false;
    if (!proc.host.signals.some((sent) => sent.pid === pid && sent.signal === signal)) waiting.push(signal);
    return true;
  };
  while (!child.exit) {
    for (const signal of waiting.splice(0)) sendSignal(child.host, pid, signal);
    yield { ready: () => child.exit !== undefined || waiting.length > 0 };
  }
}

export function* runAs(proc: Proc, { service, user, gid, argv, env, cwd, describeFailure }: Session): Run {
  const { uid } = proc.process;
  const usual = proc.accounts.credentials(user);
  const credentials = gid === undefined ? usual : { ...usual, gid, groups: [...new Set([gid, ...usual.groups])] };
  const pam = `pam_unix(${service}:session): session`;
  const caller = proc.terminal ? proc.accounts.userName(uid) : '';
  logAuth(proc, 'info', `${pam} opened for user ${user.name}(uid=${user.uid}) by ${caller}(uid=${uid})`);
  const child = spawn(proc, argv, { process: { ...credentials, env, cwd }, describeFailure });
  yield* relayUntilExit(proc, child);
  logAuth(proc, 'info', `${pam} closed for user ${user.name}`);
  if (child.exit && 'signal' in child.exit) throw new Signalled(child.exit.signal);
  return child.status;
}
