import { z } from 'zod';
import { MINUTE } from '../../text/time.ts';
import { defineFault } from '../fault.ts';
import { APP_CONFIG } from '../props/paths.ts';
import { alterBuild, linkedRelease, onEveryApp, rollOut, unpackRelease } from '../props/releases.ts';
import { flipCosmeticFlag } from '../props/routine.ts';
import { on } from '../props/shell-text.ts';
import { inAppLog, inHistory } from '../props/web-clues.ts';
import { draining, onEach, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';

const SLIPS = [
  {
    paths: ['/api/checkout'],
    note: 'Round tax for each line, not for the whole order',
    message: 'panicked at src/tax.rs:112: attempt to subtract with overflow',
    victims: 'Checkouts with a discount',
  },
  {
    paths: ['/api/orders'],
    note: 'Show the carrier on the order page',
    message: 'panicked at src/orders/view.rs:58: called Option::unwrap() on a None value',
    victims: 'Order pages with a parcel that is not yet sent',
  },
  {
    paths: ['/api/cart', '/api/checkout'],
    note: 'Store carts in a smaller format',
    message: 'decode cart: missing field currency',
    victims: 'Carts from before the release',
  },
];

export const badRelease = defineFault({
  name: 'bad_release',
  fleet: 'web-tier',
  params: z.strictObject({ patched: z.boolean().default(false) }),
  inject(stage, { patched }) {
    const { world, dice } = stage;
    const { paths, note, message, victims } = dice.pick(SLIPS);
    const sound = linkedRelease(stage.on(WEB_HOSTS[0]));
    const patch = dice.between(1, 4);
    const [faulty, later] = [`2.14.${patch}`, `2.14.${patch + 1}`];
    const bugs = [{ paths, share: dice.between(85, 95) / 100, message }];
    alterBuild(world, faulty, { bugs });
    unpackRelease(stage, faulty, ['Update the list of postcodes', note]);
    rollOut(stage, faulty);
    stage.pass(MINUTE);
    flipCosmeticFlag(stage);
    if (patched) {
      stage.pass(2 * MINUTE);
      alterBuild(world, later, { bugs });
      unpackRelease(stage, later, ['Go back to the old list of postcodes, which may be behind the errors']);
      rollOut(stage, later);
    }
    const byHand = `sudo ln -sfn releases/${sound} /opt/app/current`;
    return {
      components: [...WEB_APPS, ...WEB_HOSTS],
      causes: ['bad-release'],
      involves: [...WEB_APPS, 'nginx'],
      repair: onEveryApp('No server runs code that fails customers', ({ host, daemon }) =>
        [faulty, ...(patched ? [later] : [])].includes(daemon.build) ? `${host.name} still does` : undefined,
      ),
      clues: [
        inAppLog(`${paths.join(' and ')} fail in the app's own code`, new RegExp(message.slice(0, 24))),
        inHistory(`The errors began when ${faulty} went out`, new RegExp(`deploy ${faulty} `)),
        {
          command: 'deploy releases',
          why: 'See whether a release touched the code that fails, and which is the last that did not.',
          finding: `${faulty} changed that code, and ${sound} is the last release without the change`,
          hint: 'What does each release hold? Which is the last that you know to be good?',
          sources: ['deploy', '/opt/app/'],
          line: new RegExp(note),
        },
      ],
      fixHint: 'Go back to the last release that ran without these errors. That need not be the one before this.',
      fix: [{ command: `deploy to ${sound}`, why: 'Go back to what is known to work, one server at a time.' }],
      moves: [
        { kind: 'fix', command: patched ? 'deploy rollback && deploy rollback' : 'deploy rollback' },
        { kind: 'fix', command: onEach(WEB_HOSTS, `${byHand} && sudo systemctl restart app`) },
        { kind: 'stopgap', command: `deploy -H web-1 -H web-2 to ${sound} && ${draining('web-3')}` },
        { kind: 'useless', command: patched ? 'deploy rollback' : onEach(WEB_HOSTS, byHand) },
        {
          kind: 'useless',
          command: `${onEach(WEB_HOSTS, `sudo sed -i 's/^workers.*/workers = 64/' ${APP_CONFIG}`)}; deploy restart`,
        },
        { kind: 'harmful', command: on('db-1', 'sudo systemctl restart postgres redis') },
      ],
      chain: [
        `Release ${faulty} has a bug in the change "${note}".`,
        'It starts and passes its health check, so the deploy went on to every server.',
        ...(patched ? [`Someone guessed at the cause and released ${later}, which has the same bug.`] : []),
        `${victims} failed, and that is most of them.`,
      ],
      lesson:
        'When errors begin with a release, roll back first and understand later. Go to the last release that you know was good, which is not always the previous one. A fix written during an outage is a guess with no tests. And a deploy that waits only for a process to start will carry a bug to every server: let it watch the error rate of the first.',
    };
  },
});
