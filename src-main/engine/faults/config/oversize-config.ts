import { MOST_SIGNALS, signalCount } from '../../services/app/bot-signals.ts';
import { appsIn } from '../../services/app/peers.ts';
import { joinLines } from '../../text/bytes.ts';
import { MINUTE, SECOND } from '../../text/time.ts';
import type { World } from '../../world/world.ts';
import { defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addToReadme } from '../props/install.ts';
import { SYSTEM_LOGS } from '../props/paths.ts';
import { rehearsal } from '../props/rehearsal.ts';
import { configureApps } from '../props/releases.ts';
import { on, writing } from '../props/shell-text.ts';
import { inHistory } from '../props/web-clues.ts';
import { onEach, WEB_APPS, WEB_HOSTS, webStages } from '../props/web-tier.ts';
import { isUp } from '../signs.ts';

const SOURCES = '/srv/bots/signals.d';
const SIGNALS = '/var/lib/bots/signals.txt';
const PUBLISH = '/usr/local/bin/publish-signals';
const TABLE = '/etc/cron.d/bot-signals';
const PERIOD_MINUTES = 3;

const SCRIPT = `#!/bin/bash
# Joins the lists of bot signals, and gives the result to every server. They load it at once.
[ "$(id -u)" = 0 ] || { echo "publish-signals: run this as root" >&2; exit 1; }
signals=$(cat ${SOURCES}/*)
for host in ${WEB_HOSTS.join(' ')}; do
  echo "$signals" | ssh "$host" 'cat > ${SIGNALS}'
done
logger -t publish-signals "published $(echo "$signals" | wc -l) signals"
`;

const SUBJECTS =
  'agent accept language cookie referer tls_hello asn country path method pointer scroll key_press font canvas';
const MEASURES = ['entropy', 'rate_1m', 'rate_1h', 'age', 'rarity', 'mismatch', 'repeats', 'gap_ms', 'order'];
const NAMES = SUBJECTS.split(' ').flatMap((subject) => MEASURES.map((measure) => `${subject}_${measure}`));

/** Spoils every server's file in a copy, and sees whether a good one comes by itself. */
function flawIn(world: World): string | undefined {
  const apps = appsIn(world);
  if (apps.length < WEB_HOSTS.length) return 'a server is down';
  if (apps.some((app) => signalCount(app) === 0)) return 'a server scores bots with no signals';
  const stage = rehearsal(world);
  for (const there of webStages(stage)) there.sh(`echo stale > ${SIGNALS}; true`);
  stage.pass(PERIOD_MINUTES * MINUTE + 20 * SECOND);
  const counts = appsIn(stage.world).map(signalCount);
  if (counts.length < WEB_HOSTS.length) return 'the next list would bring the servers down again';
  return counts.every((count) => count > MOST_SIGNALS / 2) ? undefined : 'the servers no longer get the whole list';
}

export const oversizeConfig = defineFault({
  name: 'oversize_config',
  fleet: 'web-tier',
  params: NO_PARAMS,
  prepare(stage) {
    const { dice } = stage;
    const lines = NAMES.slice(0, dice.between(115, NAMES.length)).map((name) => `${name} 0.${dice.between(10, 99)}`);
    for (const there of webStages(stage)) there.sh('mkdir -p /var/lib/bots');
    stage.sh(`set -e
      ${writing(`${SOURCES}/core.list`, joinLines(lines.slice(0, -8)))}
      ${writing(`${SOURCES}/trial.list`, joinLines(lines.slice(-8)))}
      ${writing(PUBLISH, SCRIPT)}
      ${writing(TABLE, `*/${PERIOD_MINUTES} * * * * root ${PUBLISH}\n`)}
      chmod 755 ${PUBLISH}; touch -d '40 days ago' ${PUBLISH} ${TABLE} ${SOURCES}/*; ${PUBLISH}`);
    configureApps(stage, `[bots]\nsignals_file = ${SIGNALS}`);
    addToReadme(
      stage,
      `The app scores visitors against a list of bot signals, which cron on lb-1\nkeeps fresh: ${TABLE}.`,
    );
  },
  inject(stage) {
    const { world, dice } = stage;
    const copy = `${SOURCES}/core.list${dice.pick(['.bak', '.orig', '.old'])}`;
    noteChange(stage, 'bots: gave agent_entropy more weight');
    stage.sh(`cp -p ${SOURCES}/core.list ${copy}; sed -i '1s/ .*/ 1.20/' ${SOURCES}/core.list`);
    stage.passUntil('the app is down', () => !isUp(world, 'app-1'));
    const publish = `sudo ${PUBLISH}`;
    const revive = onEach(WEB_HOSTS, 'sudo systemctl reset-failed app; sudo systemctl restart app');
    const trim = onEach(WEB_HOSTS, `sudo sort -u -k1,1 -o ${SIGNALS} ${SIGNALS}`);
    return {
      components: ['lb-1', ...WEB_APPS, ...WEB_HOSTS],
      causes: ['bad-config', 'limit', 'bad-data'],
      involves: WEB_APPS,
      repair: {
        ...unlessFlawed('The servers go on getting a fresh list of signals, and can load it', flawIn),
        returnsWithinMs: PERIOD_MINUTES * MINUTE,
      },
      clues: [
        {
          command: on('web-1', 'journalctl -u app -n 12'),
          why: 'All three died in the same second, with no release. Read their last words.',
          finding: `The bot scorer panics: it has room for ${MOST_SIGNALS} signals`,
          hint: 'What did the app say as it died?',
          sources: [...SYSTEM_LOGS, 'units'],
          line: /CapacityError/,
        },
        {
          command: `journalctl -t publish-signals -n 4; cat ${TABLE} ${PUBLISH}`,
          why: 'Something reached every server at once. Find what writes the file, or it will undo your repair.',
          finding: `cron publishes the list every ${PERIOD_MINUTES} minutes, and it has nearly doubled`,
          hint: 'Where does the list of signals come from, and how long was it before?',
          sources: [...SYSTEM_LOGS, PUBLISH, TABLE],
          line: /published 2\d\d|Joins the lists/,
        },
        inHistory('Someone edited the list just before', /bots: gave/),
        {
          command: `wc -l ${SOURCES}/*`,
          why: 'A new weight adds no lines. See what the list is made of.',
          finding: 'A backup of the main list lies in the folder, and is published with it',
          hint: 'The script takes every file in a folder. What is in it?',
          sources: [`${SOURCES}/`],
          line: /core\.list\.\w+/,
        },
      ],
      fixHint: 'Mend what the list is made from, publish it again, and start the servers that systemd gave up on.',
      fix: [
        {
          command: `sudo mv ${copy} /srv/bots/ && ${publish}`,
          why: 'Mend the source, so that every later run is good.',
        },
        {
          command: `systemctl is-active cron || sudo systemctl start cron; ${revive}`,
          why: 'If you stopped cron to buy time, start it again. systemd has given up on the app, so start that too.',
        },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i 's|signals.d/\\*|&.list|' ${PUBLISH} && ${publish}; ${revive}` },
        { kind: 'stopgap', command: `sudo systemctl stop cron; ${trim}; ${revive}` },
        { kind: 'useless', command: `${trim}; ${revive}` },
        { kind: 'useless', command: `deploy rollback; ${revive}` },
      ],
      chain: [
        'Before an edit, a colleague made a backup of a list, in the folder from which all files are published.',
        `The next run sent every server a list of over ${MOST_SIGNALS} signals, for which the app has no room.`,
        'The app panicked at once, and again at each start, until systemd gave up on all three.',
      ],
      lesson:
        'When every server fails in the same second with no release, look for data that is pushed to all of them. Stop or mend what makes it before you restore it, or the next run undoes your work. Treat a generated file like input from a stranger: check it, hand it out in stages, and keep the last good one when a new one does not load.',
    };
  },
});
