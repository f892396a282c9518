import { SqlError } from '../../../sql/model.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt } from '../../../world/errno.ts';
import { filesOf } from '../../service.ts';
import type { Slot } from '../cluster.ts';
import { settingOf } from '../parameters.ts';
import { clusterOf, type Postgres, type Session } from '../state.ts';

const directoryOf = ({ daemon }: Postgres, name: Bytes): Bytes => `${daemon.config.dataDirectory}/pg_replslot/${name}`;

export const holderOf = ({ daemon }: Postgres, name: Bytes): Session | undefined =>
  daemon.state.sessions.find(({ sender }) => sender?.slot === name);

/** A slot that nobody is using. Throws `SqlError`. */
export function freeSlot(server: Postgres, name: Bytes): Slot {
  const [slot, holder] = [clusterOf(server).slots.get(name), holderOf(server, name)];
  if (!slot) throw new SqlError(`replication slot "${name}" does not exist`);
  if (holder) throw new SqlError(`replication slot "${name}" is active for PID ${holder.pid}`);
  return slot;
}

/** Throws `SqlError`. */
export function createSlot(server: Postgres, name: Bytes, keepsFromNow: boolean): Slot {
  const { slots, wal } = clusterOf(server);
  if (!/^[a-z0-9_]{1,63}$/.test(name))
    throw new SqlError(`replication slot name "${name}" contains invalid character`, {
      hint: 'Replication slot names may only contain lower case letters, numbers, and the underscore character.',
    });
  if (slots.has(name)) throw new SqlError(`replication slot "${name}" already exists`);
  if (slots.size >= Number(settingOf(server, undefined, 'max_replication_slots')))
    throw new SqlError('all replication slots are in use', { hint: 'Free one or increase max_replication_slots.' });
  const files = filesOf(server);
  const failure = attempt(() => {
    files.makeDirectories(directoryOf(server, name));
    files.write(`${directoryOf(server, name)}/state`, `${name}\n`, 'truncate', 0o600);
  });
  if (failure) throw new SqlError(`could not create directory "pg_replslot/${name}.tmp": ${failure.message}`);
  const slot = { restartLsn: keepsFromNow ? wal.redoLsn : null, isLost: false };
  slots.set(name, slot);
  return slot;
}

/** Throws `SqlError`. */
export function dropSlot(server: Postgres, name: Bytes): void {
  freeSlot(server, name);
  clusterOf(server).slots.delete(name);
  attempt(() => filesOf(server).unlink(`${directoryOf(server, name)}/state`));
  attempt(() => filesOf(server).removeDirectory(directoryOf(server, name)));
}

/** A server learns its slots from their directories as it starts. */
export function restoreSlots(server: Postgres): void {
  const { slots } = clusterOf(server);
  for (const name of slots.keys()) if (!filesOf(server).peek(directoryOf(server, name))) slots.delete(name);
}
