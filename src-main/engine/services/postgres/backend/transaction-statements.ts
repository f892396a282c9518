import { NotSimulated } from '../../../errors.ts';
import { SqlError } from '../../../sql/model.ts';
import { LOCK_MODES } from '../locks.ts';
import { endTransaction } from '../sessions.ts';
import { type Backend, MustWait, type Outcome } from './backend.ts';
import type { Words } from './words.ts';

const LOCK_PHRASES = LOCK_MODES.map((mode) => `in${mode.replace(/[A-Z]/g, ' $&').toLowerCase()} mode`);

/** BEGIN, START TRANSACTION and SET TRANSACTION. */
export function startTransaction({ transaction, caller, verb }: Backend, words: Words): Outcome {
  const starts = verb !== 'SET TRANSACTION';
  words.take('transaction', 'work');
  while (words.next !== '') {
    if (words.take('isolation level read committed', ',')) continue;
    if (words.next === 'isolation') throw new NotSimulated('an isolation level other than READ COMMITTED');
    transaction.local.set(
      'transaction_read_only',
      words.need('read only', 'read write') === 'read only' ? 'on' : 'off',
    );
  }
  if (starts && transaction.explicit) caller.notice('WARNING:  there is already a transaction in progress');
  transaction.explicit ||= starts;
  return { tag: starts ? verb : 'SET' };
}

export function finishTransaction({ server, session, transaction, caller, verb }: Backend, words: Words): Outcome {
  words.take('transaction', 'work');
  if (words.next !== '') throw new NotSimulated(`this form of ${verb}`);
  if (!transaction.explicit) caller.notice('WARNING:  there is no transaction in progress');
  const commits = (verb === 'COMMIT' || verb === 'END') && !transaction.failed;
  endTransaction(server, session, commits ? 'commits' : 'rollbacks');
  return { tag: commits ? 'COMMIT' : 'ROLLBACK' };
}

/** COMMIT PREPARED and ROLLBACK PREPARED. What the transaction wrote is not simulated, so the two end alike. */
export function finishPrepared(backend: Backend, words: Words): Outcome {
  const { cluster, session, verb } = backend;
  const gid = words.value();
  words.end();
  const found = cluster.prepared.find((each) => each.gid === gid);
  if (cluster.isInRecovery) throw new SqlError(`cannot execute ${verb} during recovery`);
  if (!found) throw new SqlError(`prepared transaction with identifier "${gid}" does not exist`);
  if (found.owner !== session.user) backend.needSuperuser('permission denied to finish prepared transaction');
  if (found.database !== session.database)
    throw new SqlError('prepared transaction belongs to another database', {
      hint: 'Connect to the database where the transaction was prepared to finish it.',
    });
  cluster.prepared = cluster.prepared.filter((each) => each !== found);
  backend.caller.changed('data', 'ended the prepared transaction', gid);
  return { tag: verb };
}

export function lockTables(backend: Backend, words: Words): Outcome {
  words.take('table');
  const names = words.list(() => words.relation());
  const mode = LOCK_MODES[LOCK_PHRASES.indexOf(words.take(...LOCK_PHRASES) ?? '')] ?? 'AccessExclusive';
  const isImpatient = words.take('nowait');
  words.end();
  if (!backend.transaction.explicit) throw new SqlError('LOCK TABLE can only be used in transaction blocks');
  for (const name of names) {
    try {
      backend.openNamed(name, mode);
    } catch (error) {
      throw error instanceof MustWait && isImpatient
        ? new SqlError(`could not obtain lock on relation "${name.name}"`)
        : error;
    }
    backend.caller.changed('data', 'locked', name.name);
  }
  return { tag: 'LOCK TABLE' };
}
