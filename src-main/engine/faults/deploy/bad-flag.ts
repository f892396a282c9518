import { FLAGS_FILE, flagShare } from '../../services/app/flags.ts';
import { MINUTE } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { addFlag, alterBuild, onEveryApp, releasesOnDisk, rollOut, unpackRelease } from '../props/releases.ts';
import { flipCosmeticFlag, setFlag } from '../props/routine.ts';
import { inAppLog, inHistory } from '../props/web-clues.ts';
import { onEach, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';

const HARMLESS_RELEASE = '2.14.7';

const FEATURES = [
  {
    flag: 'parcel_map',
    about: 'show on the order page where a parcel is',
    path: '/api/orders',
    message: 'tracking: parse position: invalid float literal',
  },
  {
    flag: 'merge_baskets',
    about: "join a customer's carts from all their devices",
    path: '/api/cart',
    message: 'merge: duplicate key in line items',
  },
  {
    flag: 'stock_badges',
    about: 'say "only 3 left" on product pages',
    path: '/api/products',
    message: 'inventory: index out of bounds: the len is 0 but the index is 0',
  },
];

export const badFlag = defineFault({
  name: 'bad_flag',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const { flag, path, message } = dice.pick(FEATURES);
    const share = dice.pick(['60%', '75%', 'on']);
    for (const each of FEATURES) addFlag(stage, each.flag, each.flag === flag ? 'off' : '10%', each.about);
    unpackRelease(stage, HARMLESS_RELEASE, ['Correct two translations']);
    for (const version of releasesOnDisk(stage))
      alterBuild(world, version, { bugs: [{ paths: [path], share: 1, flag, message }] });
    rollOut(stage, HARMLESS_RELEASE);
    stage.pass(dice.between(3, 5) * MINUTE);
    setFlag(stage, flag, share);
    stage.pass(MINUTE / 2);
    flipCosmeticFlag(stage);
    return {
      components: [...WEB_APPS, ...WEB_HOSTS],
      causes: ['bad-config', 'bad-release'],
      involves: WEB_APPS,
      repair: onEveryApp('No customer is sent down the broken path', (app) =>
        flagShare(app, flag) > 0 ? `some still are, on ${app.host.name}` : undefined,
      ),
      clues: [
        inAppLog(`Only ${path} fails`, new RegExp(message)),
        inHistory(`The errors began with the flag ${flag}, minutes after the release`, new RegExp(`flag ${flag} `)),
        {
          command: 'flags',
          why: 'Several flags have changed. See which has to do with the route that fails.',
          finding: `${flag} is the feature of that route`,
          hint: 'Which feature that can be switched has to do with the failing route?',
          sources: ['flags', FLAGS_FILE],
          line: new RegExp(flag),
        },
      ],
      fixHint: 'The code has been there for weeks. Undo the change that made it run.',
      fix: [{ command: `flags set ${flag} off`, why: 'It acts at once, needs no restart, and is easy to undo.' }],
      moves: [
        { kind: 'fix', command: onEach(WEB_HOSTS, `sudo sed -i '/^${flag} /d' ${FLAGS_FILE}`) },
        { kind: 'stopgap', command: `flags set ${flag} 1%` },
        { kind: 'useless', command: 'deploy rollback' },
        { kind: 'useless', command: `flags -H web-1 set ${flag} off` },
      ],
      chain: [
        `The code behind ${flag} was released weeks ago, switched off, and has a bug.`,
        `A few minutes after a harmless release, someone set the flag from off to ${share}.`,
        `${path} failed for everyone who had the feature. Every release on disk holds the same code.`,
      ],
      lesson:
        'A flag is a release that skips the pipeline. Keep flags in the same change log as deploys, and match the first error to the minute, since the latest release is only the usual suspect. Rolling back code leaves flags as they are. Raise a flag in steps, starting at a share whose failure you can afford.',
    };
  },
});
