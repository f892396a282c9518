import { defineFault, NO_PARAMS } from '../../fault.ts';
import { inSettings, inStatus, passesItsCheck, post, withCallers } from '../props.ts';

export const dbPoolExhaustion = defineFault({
  name: 'db_pool_exhaustion',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world } = stage;
    stage.strike('config payment db_pool_size=1');
    return {
      components: ['payment'],
      causes: ['limit', 'bad-config'],
      involves: withCallers(world, 'payment'),
      repair: passesItsCheck('payment'),
      clues: [
        inStatus('payment', {
          finding: 'Payments wait in vain for a database connection',
          line: /pool exhausted|no database connection/,
        }),
        inSettings('payment', { finding: 'The pool has a single connection', line: /db_pool_size = 1\b/ }),
      ],
      fixHint:
        'About ten requests a second each hold a connection for a third of a second. Size the pool for that, with room to spare.',
      fix: [
        { command: 'config payment db_pool_size=32', why: 'About three are in use on average, and bursts need more.' },
      ],
      moves: [
        { kind: 'fix', command: 'config payment db_pool_size=12' },
        { kind: 'useless', command: 'config payment db_pool_size=2' },
        { kind: 'useless', command: 'config payment workers=256' },
        { kind: 'useless', command: 'restart_service payment' },
        { kind: 'useless', command: post(world, 'payment', '/payments/retry') },
      ],
      chain: [
        "Someone cut payment's pool to one connection, reasoning that SQLite has only one writer anyway.",
        'A request keeps its connection while it waits for the card processor, so about three are needed at once.',
        'The rest wait for the pool and time out, though the database is nearly idle.',
      ],
      lesson:
        "Connections in use are arrivals times the time that each is held: Little's law. That time includes every slow call made inside the transaction. An exhausted pool beside an idle database is a limit in the client.",
    };
  },
});
