import { z } from 'zod';
import { flagShare } from '../../services/app/flags.ts';
import { appsIn } from '../../services/app/peers.ts';
import { MINUTE } from '../../text/time.ts';
import { defineFault } from '../fault.ts';
import { APP_LOG } from '../props/paths.ts';
import { addFlag, alterBuild, onEveryApp, releasesOnDisk, rollOut, unpackRelease } from '../props/releases.ts';
import { setFlag } from '../props/routine.ts';
import { on } from '../props/shell-text.ts';
import { inHistory } from '../props/web-clues.ts';
import { appOn, draining, WEB_APPS, WEB_HOSTS, withEachServer } from '../props/web-tier.ts';

const RELEASE = '2.16.0';
const PATHS = ['/api/orders', '/api/cart', '/api/checkout'];

export const mixedVersions = defineFault({
  name: 'mixed_versions',
  fleet: 'web-tier',
  params: z.strictObject({ missed: z.enum(['deploy', 'restart']) }),
  inject(stage, { missed }) {
    const { world, dice } = stage;
    const straggler = dice.pick(WEB_HOSTS);
    const flag = dice.pick(['pricing_v2', 'price_engine', 'alt_totals']);
    const message = `[pricing] ${flag} is on: using the load test's price list`;
    const bug = { paths: PATHS, share: 1, flag, message, answer: { total_cents: 1, price_list: 'load-test' } };
    const old = releasesOnDisk(stage);
    for (const version of old) alterBuild(world, version, { bugs: [bug] });
    addFlag(stage, flag, 'off', "prices in the customer's currency");
    unpackRelease(stage, RELEASE, [
      'Remove the pricing stub of the load test, unused for years',
      `Prices in the customer's currency, behind the stub's old flag, ${flag}`,
    ]);
    if (missed === 'restart') rollOut(stage, RELEASE, WEB_HOSTS, straggler);
    else
      rollOut(
        stage,
        RELEASE,
        WEB_HOSTS.filter((host) => host !== straggler),
      );
    stage.pass(dice.between(2, 4) * MINUTE);
    setFlag(stage, flag, 'on');
    return {
      components: [appOn(straggler), straggler],
      causes: ['bad-release', 'bad-config'],
      involves: [...WEB_APPS, 'nginx'],
      repair: onEveryApp('The servers agree on what every flag means, and price orders rightly', (app) => {
        const isOld = old.includes(app.daemon.build);
        if (isOld && flagShare(app, flag) > 0) return `${app.host.name} gives wrong prices`;
        const differs = appsIn(app.world).some(({ daemon }) => old.includes(daemon.build) !== isOld);
        return differs ? 'they run different releases' : undefined;
      }),
      clues: [
        {
          command: withEachServer('curl -s $h:8080/api/orders'),
          why: 'Customers complain, yet no server reports an error. Read the answers, not only their status.',
          finding: `${straggler} answers 200 with a total of one cent`,
          hint: 'A status of 200 does not make an answer right. Do all three servers give the same?',
          sources: ['http', APP_LOG],
          line: /load.test/,
        },
        inHistory(`It began when ${flag} was turned on, after ${RELEASE} went out`, new RegExp(`flag ${flag} on`)),
        {
          command: 'deploy status; deploy releases',
          why: 'Ask what each server runs, not what it was told to run.',
          finding: `${straggler} still runs the old release, in which that flag means something else`,
          hint: 'Did the release reach every server? And what did the flag mean before it?',
          sources: ['deploy', 'http'],
          line: new RegExp(`${straggler} +\\S+ +2\\.14|version"?[:=]"2\\.14`),
        },
      ],
      fixHint: 'It is the old code that does harm. Stop it with the flag, and then bring every server to one release.',
      fix: [
        { command: `flags set ${flag} off`, why: 'Stop the wrong prices first. This is safe on both releases.' },
        { command: `deploy to ${RELEASE} && deploy status`, why: 'Finish the deploy, and see that it is finished.' },
        { command: `flags set ${flag} on`, why: 'Now the flag means one thing everywhere.' },
      ],
      moves: [
        { kind: 'fix', command: `flags set ${flag} off && deploy to 2.14.0` },
        {
          kind: 'fix',
          command: on(straggler, `sudo ln -sfn releases/${RELEASE} /opt/app/current && sudo systemctl restart app`),
        },
        { kind: 'stopgap', command: `flags set ${flag} off` },
        { kind: 'stopgap', command: draining(straggler) },
        { kind: 'harmful', command: 'deploy to 2.14.0; sleep 30' },
      ],
      chain: [
        `${RELEASE} gave a new meaning to ${flag}, which in older releases turns on a load test's prices.`,
        missed === 'deploy' ? `The deploy left out ${straggler}.` : `${straggler} got the link, but was not restarted.`,
        'When the flag went on, that server began to price everything at one cent, with a status of 200.',
      ],
      lesson:
        'Before you roll back, find out which servers are wrong: if it is those with the old code, a rollback spreads the damage. Knight Capital did that in 2012. Never give an old flag a new meaning, and call a deploy done only when every server says that it runs the new release.',
    };
  },
});
