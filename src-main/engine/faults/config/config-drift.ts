import { z } from 'zod';
import { signingKeyOf } from '../../services/app/bugs.ts';
import { appsIn } from '../../services/app/peers.ts';
import { DAY } from '../../text/time.ts';
import { defineFault } from '../fault.ts';
import { logChange } from '../props/changes.ts';
import { APP_CONFIG } from '../props/paths.ts';
import { alterBuild, onEveryApp, rollOut, unpackRelease } from '../props/releases.ts';
import { configuring, on } from '../props/shell-text.ts';
import { inAppLog } from '../props/web-clues.ts';
import { appOn, COLLEAGUES, draining, onEach, WEB_APPS, WEB_HOSTS, webStages } from '../props/web-tier.ts';

const RELEASE = '2.15.1';

const keying = (key: string): string =>
  `sudo sed -i '/^.sessions/d; /^signing_key/d' ${APP_CONFIG} && printf '[sessions]\\nsigning_key = %s\\n' ${key} | sudo tee -a ${APP_CONFIG} > /dev/null`;

export const configDrift = defineFault({
  name: 'config_drift',
  fleet: 'web-tier',
  params: z.strictObject({ key: z.enum(['missing', 'stale']) }),
  inject(stage, { key: state }) {
    const { world, dice } = stage;
    const odd = dice.pick(WEB_HOSTS);
    const sound = odd === 'web-1' ? 'web-2' : 'web-1';
    const [key, staleKey, author] = [`example-${dice.hex(12)}`, `example-${dice.hex(12)}`, dice.pick(COLLEAGUES)];
    for (const there of webStages(stage)) {
      const isOdd = there.host.name === odd;
      const change = isOdd ? 'out of the pool for an hour, for a firmware update' : 'app: new key for sessions';
      logChange(there, world.now - 2 * DAY, `${author}: ${change}`);
      if (isOdd && state === 'missing') continue;
      there.sh(configuring(`[sessions]\nsigning_key = ${isOdd ? staleKey : key}`));
      there.files.setModified(APP_CONFIG, world.now - (isOdd ? 9 : 2) * DAY);
    }
    alterBuild(world, RELEASE, { signsSessions: true });
    unpackRelease(stage, RELEASE, ["Sign customers' sessions"]);
    rollOut(stage, RELEASE);
    return {
      components: [appOn(odd), odd],
      causes: ['bad-config', 'credentials'],
      involves: [...WEB_APPS, 'nginx'],
      repair: onEveryApp('Any server can take over a customer from any other', (app) => {
        const isShared = appsIn(app.world).every((peer) => signingKeyOf(peer) === signingKeyOf(app));
        return isShared && signingKeyOf(app) !== '' ? undefined : 'their settings do not allow that yet';
      }),
      clues: [
        inAppLog('Sessions cannot be verified', /verify session/, odd),
        {
          command: onEach(WEB_HOSTS, `tail -n 1000 /var/log/app.log | grep -c ERROR; md5sum ${APP_CONFIG}`),
          why: 'The servers should be alike. Count their errors, and compare their settings.',
          finding: `${odd} fails most, and its settings differ from the others'`,
          hint: 'All three run the same release. Are they alike in everything else?',
          sources: [APP_CONFIG],
          line: /[\da-f]{32} |signing_key/,
        },
        {
          command: `diff <(ssh ${sound} cat ${APP_CONFIG}) <(ssh ${odd} cat ${APP_CONFIG})`,
          why: 'See what the difference is before you copy anything.',
          finding: `${odd} ${state === 'missing' ? 'has no' : 'has an older'} signing key`,
          hint: 'In what exactly does the odd one differ?',
          sources: [APP_CONFIG],
          line: /signing_key/,
        },
      ],
      fixHint: 'Give the odd server what the others have, and restart only that one.',
      fix: [
        {
          command: `ssh ${sound} cat ${APP_CONFIG} | ssh ${odd} sudo tee ${APP_CONFIG} > /dev/null && deploy -H ${odd} restart`,
          why: 'The key is the only difference, so copy the whole file. A key of its own would not do.',
        },
      ],
      moves: [
        { kind: 'fix', command: on(odd, `${keying(key)} && sudo systemctl restart app`) },
        { kind: 'stopgap', command: draining(odd) },
        { kind: 'stopgap', command: 'deploy rollback' },
        { kind: 'useless', command: 'deploy restart' },
        { kind: 'useless', command: on(odd, `${keying('made-up')} && sudo systemctl restart app`) },
      ],
      chain: [
        `${odd} was away for maintenance when the key for sessions was handed out, and nothing made up for that.`,
        `No code used the key until ${RELEASE} went out today.`,
        state === 'missing'
          ? `${odd} then failed every signed-in request.`
          : `${odd} then refused the sessions that the others signed, and they refused its own.`,
      ],
      lesson:
        'Servers that should be alike drift apart whenever a change is pushed once and never checked. Compare them: a checksum across hosts takes seconds. Have each host pull its settings until it matches, and have a program refuse to start without a setting that it needs, so that a deploy stops at the first odd host.',
    };
  },
});
