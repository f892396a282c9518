import { MINUTE } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { on } from '../props/shell-text.ts';
import { onEach, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';
import { appLogSays, askPrimary, changeLogSays, PRIMARY, release, runningBuilds } from './props.ts';

export const poolLeak = defineFault({
  name: 'pool_leak',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { dice } = stage;
    const oneIn = dice.between(12, 18) * 10;
    const early = dice.pick(['an expired coupon', 'an address that we do not ship to', 'a sold-out item']);
    const version = release(stage, [`Checkout answers sooner for ${early}`, 'Larger buttons on phones'], {
      leakedConnectionShare: 1 / oneIn,
    });
    stage.passUntilFiring('HighErrorRate');
    return {
      components: [...WEB_APPS, ...WEB_HOSTS],
      causes: ['bad-release', 'limit'],
      involves: [...WEB_APPS, 'postgres'],
      repair: {
        goal: 'The app gives back every connection that it takes',
        isDone: (world) => runningBuilds(world).every((build) => !build.leakedConnectionShare),
        shortfall: () => 'transactions are still being left open',
        returnsWithinMs: 15 * MINUTE,
      },
      clues: [
        appLogSays('The app waits in vain for a connection from its own pool', /connection from the pool/),
        {
          command: askPrimary(
            "select client_addr, state, count(*), min(xact_start), max(xact_start) from pg_stat_activity where usename = 'app' group by 1, 2",
          ),
          why: 'A pool is empty because the database is slow, or because nothing is given back. See which.',
          finding: "The database is doing nothing: the app's connections went idle in a transaction, one by one",
          hint: 'Is the database busy with those connections? See what state they are in, and since when.',
          sources: ['pg_stat_activity', 'processes'],
          line: /idle in transaction/,
        },
        changeLogSays(`Release ${version} went out just before the oldest of them`, new RegExp(`deploy ${version}`)),
      ],
      fixHint: 'Ending the idle sessions buys some minutes. The release before this one does not leave them.',
      fix: [
        { command: 'deploy rollback', why: 'The restart frees the connections, and the old code gives them back.' },
      ],
      moves: [
        { kind: 'fix', command: 'deploy to 2.13.4' },
        { kind: 'stopgap', command: 'deploy restart' },
        {
          kind: 'stopgap',
          command: askPrimary(
            "alter system set idle_in_transaction_session_timeout = '30s'",
            'select pg_reload_conf()',
          ),
        },
        {
          kind: 'useless',
          command: `${onEach(WEB_HOSTS, "sudo sed -i 's/^pool_size.*/pool_size = 100/' /etc/app.conf")}; deploy restart`,
        },
        { kind: 'useless', command: on(PRIMARY, 'sudo systemctl reload postgres') },
      ],
      chain: [
        `In release ${version}, a checkout with ${early} returns early, without ending its transaction.`,
        `That is one checkout in ${oneIn}, and each takes one of a server's eight connections for good.`,
        'Nothing showed until the last one went. Then every query waited for the pool, beside an idle database.',
      ],
      lesson:
        "An empty pool beside an idle database is a leak, and 'idle in transaction' is its mark. A larger pool only delays it, and can use up the connections that everyone else needs. The oldest idle transaction dates the cause, which may be long before the page. idle_in_transaction_session_timeout is a good net, but the cure is in the code.",
    };
  },
});
