import { RECOMMENDATIONS_FLAG } from '../../services/app/recommendations.ts';
import { CATALOGUE, RECOMMENDER_PORT } from '../../services/neighbours/recommender.ts';
import { MINUTE } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { addToReadme, installDaemon } from '../props/install.ts';
import { APP_CONFIG, APP_LOG, SYSTEM_LOGS } from '../props/paths.ts';
import { addFlag, configureApps, onEveryApp } from '../props/releases.ts';
import { on, overriding, RELOAD_AND_RESTART, writing } from '../props/shell-text.ts';
import { inAppLog } from '../props/web-clues.ts';
import { onEach, restartApps, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';

const HOME = 'db-2';
/** With a longer wait, product pages alone would take most of the workers. */
const LONGEST_FAIR_WAIT_MS = 1500;

const withEdit = (script: string): string =>
  onEach(WEB_HOSTS, `sudo sed -i '${script}' ${APP_CONFIG} && sudo systemctl restart app && sleep 4`);

export const slowDependency = defineFault({
  name: 'slow_dependency',
  fleet: 'web-tier',
  params: NO_PARAMS,
  prepare(stage) {
    const there = stage.on(HOME);
    there.sh(`${writing(CATALOGUE, '411\n')}; touch -d '30 days ago' ${CATALOGUE}
      iptables -I INPUT -s 10.0.2.0/24 -p tcp --dport ${RECOMMENDER_PORT} -j ACCEPT`);
    installDaemon(there, 'recommender', 'Similar products (owner: the data team)', '/usr/local/bin/recommender');
    addFlag(stage, RECOMMENDATIONS_FLAG, 'on', 'the "you may also like" row on product pages');
    configureApps(stage, `[recommendations]\nhost = ${HOME}`);
    addToReadme(stage, `The data team runs a recommender on ${HOME}. It is theirs, and the shop can do without it.`);
  },
  inject(stage) {
    stage.on(HOME).sh(`echo 412 > ${CATALOGUE}`);
    stage.pass(stage.dice.between(2, 4) * MINUTE);
    return {
      components: [...WEB_APPS, ...WEB_HOSTS, HOME],
      causes: ['bad-config', 'limit', 'overload'],
      involves: WEB_APPS,
      repair: onEveryApp('A slow recommender cannot hold up the shop', ({ host, daemon: { config } }) => {
        const limit = config['recommendations.timeout_ms'];
        const isBounded = config['recommendations.host'] === '' || (limit > 0 && limit <= LONGEST_FAIR_WAIT_MS);
        return isBounded ? undefined : `${host.name} would still wait too long for it`;
      }),
      clues: [
        {
          command: on('web-1', 'uptime; curl -s -m 60 localhost:8080/metrics | grep -v ^#'),
          why: 'Every worker is taken, yet the host is idle. So they are waiting for something.',
          finding: 'All workers are busy, and use no CPU',
          hint: "Are the app's workers computing, or waiting?",
          sources: ['http', APP_LOG],
          line: /app_workers_busy 16|busy_workers=16/,
          isAside: true,
        },
        inAppLog(
          'Each product page waits seconds for the recommender',
          /\[recommendations\].* took/,
          WEB_HOSTS[0],
          'WARN',
        ),
        {
          command: on(HOME, 'journalctl -u recommender -n 4'),
          why: 'Find out whether waiting is an option.',
          finding: 'The recommender will be slow for hours',
          hint: 'Why is the recommender slow, and for how long will it be?',
          sources: [...SYSTEM_LOGS, 'units'],
          line: /indexing the new catalogue/,
        },
      ],
      fixHint:
        'You cannot make their service fast. The page can do without it, if the app is told how long to wait: see its README.',
      fix: [
        { command: `flags set ${RECOMMENDATIONS_FLAG} off`, why: 'Shed the feature first. It takes a second.' },
        {
          command: withEdit(`/^host = ${HOME}/a timeout_ms = 150`),
          why: 'It usually answers in 12 ms. Allow a good deal more, but far less than a customer would wait.',
        },
        {
          command: `flags set ${RECOMMENDATIONS_FLAG} on`,
          why: 'The row now comes back by itself when the recommender does.',
        },
      ],
      moves: [
        {
          kind: 'fix',
          command: onEach(
            WEB_HOSTS,
            `${overriding('app', 'Environment=SHOP_RECOMMENDATIONS_TIMEOUT_MS=300')}; ${RELOAD_AND_RESTART}; sleep 4`,
          ),
        },
        { kind: 'stopgap', command: `flags set ${RECOMMENDATIONS_FLAG} off` },
        { kind: 'stopgap', command: on(HOME, 'sudo systemctl stop recommender') },
        { kind: 'useless', command: restartApps },
        { kind: 'useless', command: withEdit('s/^workers = .*/workers = 32/') },
        { kind: 'useless', command: on(HOME, 'sudo systemctl restart recommender') },
      ],
      chain: [
        'The recommender got a new catalogue. Until it has indexed that, each answer takes nine seconds.',
        'The app asks it for every product page, with no time-out.',
        'Soon every worker was waiting for a row that nobody needs, and checkout had none left.',
      ],
      lesson:
        'A slow dependency is worse than a dead one, which at least refuses at once. The workers that you need are the rate of calls times their duration, so more workers only fill up later. Give every call a time-out, and let a page go out without its optional parts.',
    };
  },
});
