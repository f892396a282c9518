import { z } from 'zod';
import { DATABASE_FILE, databaseOf, isLocked } from '../../../services/shop/database.ts';
import { MIB } from '../../../text/sizes.ts';
import { addProcess, holdFile } from '../../../world/processes.ts';
import { firstHost } from '../../../world/world.ts';
import { defineFault } from '../../fault.ts';
import { inStatus, post, withCallers } from '../props.ts';

const JOBS = { write: 'settle-batch', exclusive: 'migrate-schema' };

export const dbLock = defineFault({
  name: 'db_lock',
  fleet: 'shop',
  /** An exclusive lock stops readers too. */
  params: z.strictObject({ mode: z.enum(['write', 'exclusive']).default('write') }),
  inject(stage, { mode }) {
    const { world, host, files, dice } = stage;
    const job = JOBS[mode];
    const holder = addProcess(world, host, stage.mainProcess('payment'), {
      role: 'worker',
      name: job,
      title: `payment: ${job} ${dice.between(4100, 4900)} (in transaction, reading from stdin)`,
      memoryBytes: 58 * MIB,
    });
    holdFile(holder, { inode: files.stat(DATABASE_FILE).number, path: DATABASE_FILE, access: 'w' });
    databaseOf(host).lock = { pid: holder.pid, mode };
    return {
      components: ['payment'],
      causes: ['lock'],
      involves: withCallers(world, 'payment'),
      repair: { goal: 'The database takes writes', isDone: (later) => !isLocked(firstHost(later), true) },
      clues: [
        inStatus('payment', { finding: 'Queries fail because the database is locked', line: /database is locked/ }),
        {
          command: `sudo fuser -v ${DATABASE_FILE}`,
          why: 'A SQLite lock is a lock on the file, so ask who has the file open.',
          finding: `A ${job} process of payment's holds the database, and is doing nothing`,
          hint: 'A lock has a holder. The database is one file: who has it open?',
          sources: ['open-files', 'processes'],
          line: new RegExp(job.slice(0, 9)),
        },
      ],
      fixHint: 'End the process that holds the lock. SQLite rolls its transaction back.',
      fix: [{ command: `sudo kill ${holder.pid}`, why: 'End the holder alone, and payment goes on serving.' }],
      moves: [
        { kind: 'fix', command: post(world, 'payment', '/payments/retry') },
        { kind: 'fix', command: 'restart_service payment' },
        { kind: 'useless', command: 'restart_service billing' },
        { kind: 'harmful', command: `sudo rm ${DATABASE_FILE}` },
      ],
      chain: [
        `A ${job} job of payment's began a transaction, and then waited for input that never came.`,
        `It holds ${mode === 'write' ? 'the write lock' : 'an exclusive lock'} on ${DATABASE_FILE}.`,
        'Payments time out on the lock, and so do invoices and the jobs that finish orders.',
      ],
      lesson:
        'Errors with an idle CPU point to a lock. Find the holder and end that alone. Before you do, look at what has piled up behind it, because all of it will arrive at once.',
    };
  },
});
