import { z } from 'zod';
import { variableFor } from '../../services/app/config.ts';
import { DAY } from '../../text/time.ts';
import { type Clue, defineFault } from '../fault.ts';
import { logChange } from '../props/changes.ts';
import { APP_CONFIG, APP_LOG, UNITS } from '../props/paths.ts';
import { onEveryApp, rollOut, unpackRelease } from '../props/releases.ts';
import { on, writing } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { COLLEAGUES, onEach, STORES, WEB_APPS, WEB_HOSTS, webStages } from '../props/web-tier.ts';

const SPARE = 'db-2.internal';
const RELEASE = '2.14.8';
const DROP_INS = `${UNITS}/app.service.d`;
const DEFAULTS = '/etc/default/app';

/** A standby answers a health check, so only a write shows it up. */
const WRITES_TO_STANDBY: Clue = {
  command: on('web-1', `grep ERROR ${APP_LOG} | tail -n 2; ss -tn dport = :5432 | head -n 3`),
  why: 'Read what the app complains of, and see whom it is really connected to.',
  finding: 'The app sends its writes to db-2, the read-only standby',
  hint: 'What does the app say of the requests that fail, and which server would answer like that?',
  sources: [APP_LOG, 'sockets'],
  line: /read-only transaction|10\.0\.2\.22:(5432|postgres)/,
};

export const envShadowing = defineFault({
  name: 'env_shadowing',
  fleet: 'web-tier',
  params: z.strictObject({ store: z.enum(['postgres', 'redis']), via: z.enum(['drop-in', 'file']) }),
  inject(stage, { store, via }) {
    const { world, dice } = stage;
    const { name, needs } = STORES[store];
    const key = store === 'postgres' ? 'database.host' : 'cache.host';
    const variable = variableFor(key);
    const path = via === 'file' ? DEFAULTS : `${DROP_INS}/50-rehearsal.conf`;
    const leftOver =
      via === 'file'
        ? `${writing(`${DROP_INS}/10-defaults.conf`, `[Service]\nEnvironmentFile=-${path}\n`)}; ${writing(path, `RUST_BACKTRACE=1\n${variable}=${SPARE}\n`)}`
        : writing(path, `[Service]\nEnvironment=${variable}=${SPARE}\n`);
    const [days, author] = [dice.between(2, 4), dice.pick(COLLEAGUES)];
    for (const there of webStages(stage)) {
      there.sh(`${leftOver}; touch -d '${days} days ago' ${path} ${DROP_INS}/*; systemctl daemon-reload`);
      logChange(there, world.now - days * DAY, `${author}: made ready for the failover rehearsal (since postponed)`);
    }
    unpackRelease(stage, RELEASE, ['A clearer message for an expired voucher']);
    rollOut(stage, RELEASE);
    const edited = (change: string): string =>
      `${onEach(WEB_HOSTS, `${change} && sudo systemctl daemon-reload`)}; deploy restart`;
    return {
      components: [...WEB_APPS, ...WEB_HOSTS],
      causes: ['bad-config'],
      involves: [...WEB_APPS, 'nginx'],
      repair: onEveryApp('Every server is set to use the real store', ({ host, daemon }) =>
        daemon.config[key] === SPARE ? `${host.name} is still set to use db-2` : undefined,
      ),
      clues: [
        store === 'postgres'
          ? WRITES_TO_STANDBY
          : serversComplain('Every server looks for redis on db-2, which runs none', /db-2|10\.0\.2\.22/),
        {
          command: on('web-1', `grep -n host ${APP_CONFIG}`),
          why: 'See where the app is told to look.',
          finding: `The file says ${name}, which is right, so the app has the name from somewhere else`,
          hint: 'Does the settings file say what the app does?',
          sources: [APP_CONFIG],
          line: new RegExp(`host = ${name}`),
        },
        {
          command: on('web-1', `systemctl cat app | tail -n 4; grep -rs SHOP_ ${UNITS} /etc/default`),
          why: 'A process also gets settings from its environment, and systemd gives it that.',
          finding: `${path} sets ${variable}, which beats the file`,
          hint: 'What else can give a process a setting? /opt/app/README says which source wins.',
          sources: ['units', 'processes', '/proc/', '/etc/default/', `${UNITS}/`],
          line: new RegExp(`${variable}=`),
        },
      ],
      fixHint: 'Take the override away on every server, have systemd read its files again, and restart the app.',
      fix: [
        {
          command: edited(`sudo sed -i /${variable}/d ${path}`),
          why: 'Remove the override, so that the file is again the one place to look.',
        },
      ],
      moves: [
        { kind: 'fix', command: edited(`sudo rm -r ${DROP_INS}`) },
        { kind: 'fix', command: edited(`sudo sed -i s/${SPARE}/${name}/ ${path}`) },
        { kind: 'stopgap', command: onEach(WEB_HOSTS, `echo 10.0.2.21 ${SPARE} | sudo tee -a /etc/hosts`) },
        { kind: 'useless', command: edited(`sudo sed -i s/${name}/10.0.2.21/ ${APP_CONFIG}`) },
        { kind: 'useless', command: 'deploy rollback' },
      ],
      chain: [
        `${days} days ago, ${variable} was set in ${path} for a rehearsal that never took place.`,
        "It did nothing until today's harmless release restarted the app.",
        `The variable beats ${APP_CONFIG}, so every server went to db-2, which ${store === 'postgres' ? 'takes no writes. Checkout' : `runs no Redis. ${needs}`} failed.`,
      ],
      lesson:
        'When a process does not do what its file says, ask the process: its command line, /proc/PID/environ and "systemctl cat" show what it was really given. A restart applies every change made since the last one, so the release that set an outage off may be innocent, and rolling it back is one more restart.',
    };
  },
});
