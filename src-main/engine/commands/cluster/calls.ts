import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Instance, type ServiceKind, StartFailure } from '../../services/service.ts';
import type { Address } from '../../services/shop/settings.ts';
import { dial, type Silence } from '../../services/three-dc/peers.ts';
import { SECOND } from '../../text/time.ts';

const CALL_WORK = 500;
const WAITS_MS: Partial<Record<Silence, number>> = {
  'Connection timed out': 10 * SECOND,
  'No route to host': 3 * SECOND,
};

/** Reaches a daemon from where the command runs. A failure takes the time that it would. */
export function* call<Config, State>(
  proc: Proc,
  kind: ServiceKind<Config, State>,
  address: Address,
): Run<Instance<Config, State> | Silence> {
  proc.spend(CALL_WORK);
  const peer = dial(kind, proc, address);
  const waitMs = typeof peer === 'string' ? WAITS_MS[peer] : undefined;
  if (waitMs) yield* proc.sleep(waitMs);
  return peer;
}

/** Reads a daemon's settings for a command that shares them. */
export function settingsFor<Config>(load: () => Config): Config {
  try {
    return load();
  } catch (error) {
    throw error instanceof StartFailure ? new CommandError(error.message) : error;
  }
}
