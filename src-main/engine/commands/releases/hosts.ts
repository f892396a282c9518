import { quoteWord } from '#shared/shell-words.ts';
import { captureProgram } from '../../kernel/exec.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';

export const HOST_OPTION = {
  hosts: { flags: '-H --host', value: 'HOST', repeats: true, help: 'only this host; may be given several times' },
} as const;

/** The hosts that are meant to run the app, or those of them that were named. */
export function appHosts({ world }: Proc, named: readonly Bytes[] = []): string[] {
  const all = [...world.fleet.services.values()].filter(({ unit }) => unit === 'app').map(({ host }) => host);
  const stranger = named.find((name) => !all.includes(name));
  if (stranger !== undefined) throw new CommandError(`${stranger} does not run the app; choose from ${all.join(', ')}`);
  return named.length > 0 ? all.filter((host) => named.includes(host)) : all;
}

/** Runs shell text on a host with the caller's own rights, and gives what it printed, or undefined if it failed. */
export function* runOn(proc: Proc, host: string, script: Bytes): Run<Bytes | undefined> {
  const argv = host === proc.host.name ? ['bash', '-c', script] : ['ssh', '-n', '-o', 'ConnectTimeout=5', host, script];
  const { output, status } = yield* captureProgram(proc, argv);
  return status === 0 ? output : undefined;
}

/** Shell text that adds a line to a host's change log, in the caller's name. */
export function recording(proc: Proc, change: Bytes): Bytes {
  const author = proc.env.get('SUDO_USER') ?? proc.accounts.userName(proc.process.uid);
  return `echo "$(date +%FT%TZ)" ${quoteWord(`${change} by ${author}`)} | sudo tee -a ${CHANGE_LOG} > /dev/null`;
}
