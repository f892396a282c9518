import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { type Attachment, attachmentAt, type Network } from '../../../world/network/links.ts';
import { Refusal } from '../../refusal.ts';

export const kernelSays = (reason: string): Refusal => new Refusal(`RTNETLINK answers: ${reason}`, 2);

/** Runs a request, and gives its exit status. */
export function complaining(proc: Proc, request: () => void): number {
  try {
    request();
    return 0;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    proc.printError(`${error.message}\n`);
    return error.status;
  }
}

/** The first of the names that a word abbreviates. */
export const spelledOut = <Name extends string>(typed: Bytes, names: readonly Name[]): Name | undefined =>
  typed === '' ? undefined : names.find((name) => name.startsWith(typed));

/** Takes the value that follows a keyword. */
export function valueFrom(words: Bytes[]): Bytes {
  const value = words.shift();
  if (value === undefined) throw new Refusal('Command line is not complete. Try option "help"', 255);
  return value;
}

/** `what` names the change, for a fleet that has no links to change. */
export function networkToChange({ world, isRoot }: Proc, what: string): Network {
  if (!world.network) throw new NotSimulated(what);
  if (!isRoot) throw kernelSays('Operation not permitted');
  return world.network;
}

export function deviceNamed({ world, host }: Proc, device: Bytes): Attachment {
  if (device === 'lo') throw new NotSimulated('changing or routing over lo');
  const attachment = attachmentAt(world, host.name, device);
  if (!attachment) throw new Refusal(`Cannot find device "${device}"`);
  return attachment;
}
