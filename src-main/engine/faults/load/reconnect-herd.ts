import { flagShare } from '../../services/app/flags.ts';
import { LIVE_FLAG, pacesPhones } from '../../services/app/live.ts';
import { appsIn } from '../../services/app/peers.ts';
import { MINUTE } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addToReadme } from '../props/install.ts';
import { ACCESS_LOG, APP_CONFIG, APP_LOG } from '../props/paths.ts';
import { addFlag, configureApps, onEveryApp } from '../props/releases.ts';
import { inAppLog, inHistory } from '../props/web-clues.ts';
import { onEach, restartApps, WEB_APPS, WEB_HOSTS, webStages } from '../props/web-tier.ts';

const PHONES_PER_SERVER = 600;

const withSetting = (setting: string): string =>
  onEach(WEB_HOSTS, `sudo sed -i '/^.live.$/a ${setting}' ${APP_CONFIG} && sudo systemctl restart app`);

export const reconnectHerd = defineFault({
  name: 'reconnect_herd',
  fleet: 'web-tier',
  params: NO_PARAMS,
  prepare(stage) {
    addFlag(stage, LIVE_FLAG, 'on', 'keep a connection to each phone, to push news of its orders');
    configureApps(stage, '[live]');
    addToReadme(stage, "Customers' phones each keep a connection to /live, and dial again if they lose it.");
  },
  inject(stage) {
    const { world } = stage;
    world.phones = { count: PHONES_PER_SERVER * WEB_HOSTS.length, jitterSeconds: 0 };
    for (const { daemon } of appsIn(world)) daemon.state.connectedPhones = PHONES_PER_SERVER;
    noteChange(stage, 'restarted the app on all three servers together');
    for (const there of webStages(stage)) there.sh('systemctl restart --no-block app');
    stage.passInDetail(MINUTE / 2);
    return {
      components: [...WEB_APPS, ...WEB_HOSTS],
      causes: ['overload', 'limit', 'bad-config'],
      involves: WEB_APPS,
      repair: onEveryApp('Phones can connect, and could all come back at once', (app) => {
        if (flagShare(app, LIVE_FLAG) < 1) return `${app.host.name} turns phones away`;
        return pacesPhones(app.daemon.config) ? undefined : `nothing paces them on ${app.host.name}`;
      }),
      clues: [
        {
          command: `tail -n 2000 ${ACCESS_LOG} | awk '{print $7}' | sort | uniq -c | sort -rn | head -n 3`,
          why: 'The servers are overloaded. See what they are being asked for.',
          finding: 'Nearly every request is a phone that dials /live',
          hint: 'What are most of the requests for?',
          sources: [ACCESS_LOG, APP_LOG],
          line: /\/live/,
        },
        inAppLog(
          'Phones hang up before their handshake is done, and dial again',
          /client had hung up/,
          WEB_HOSTS[0],
          'hung',
        ),
        inHistory('A restart dropped every phone in the same second', /restarted the app on all/),
      ],
      fixHint:
        'The servers can hold all the phones, but not greet them all at once. The README of the app has two ways to pace them.',
      fix: [
        {
          command: withSetting('admit_per_second = 25'),
          why: 'A server can greet about 60 a second if it does nothing else. Refusing the rest costs next to nothing.',
        },
        {
          command: `flags set ${LIVE_FLAG} on`,
          why: 'If you shut the phones out to get the shop back, let them in again.',
        },
      ],
      moves: [
        { kind: 'fix', command: withSetting('retry_jitter_seconds = 60') },
        { kind: 'stopgap', command: `flags set ${LIVE_FLAG} off` },
        { kind: 'useless', command: restartApps },
      ],
      chain: [
        'All three servers were restarted together, and every phone lost its connection.',
        'Phones dial again every two seconds. A handshake is costly, so they wait in a queue, give up, and dial again.',
        'The servers spend all their time greeting phones that have gone. The load keeps itself up, and each restart renews it.',
      ],
      lesson:
        'A system can carry a load that it cannot start under. Once work takes longer than clients wait, all of it is wasted, and the overload outlives its trigger. Refuse early and cheaply, let clients back in at a rate that you can serve, and give every retry a random delay.',
    };
  },
});
