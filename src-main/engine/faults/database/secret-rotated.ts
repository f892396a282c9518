import { MINUTE } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { UNITS } from '../props/paths.ts';
import { onAppHosts } from '../props/routine.ts';
import { on, writing } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { onEach, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';
import { askPrimary, changeLogSays, PRIMARY, primaryData, psql } from './props.ts';

const LEAKED = 'example-only';
const DROP_IN = `${UNITS}/app.service.d/database.conf`;

export const secretRotated = defineFault({
  name: 'secret_rotated',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { dice } = stage;
    const db = stage.on(PRIMARY);
    const fresh = `example-${dice.hex(10)}`;
    const odd = dice.pick(WEB_HOSTS);
    const override = writing(DROP_IN, `[Service]\nEnvironment=SHOP_DATABASE_PASSWORD=${LEAKED}\n`);
    stage.on(odd).sh(`${override}; touch -d '140 days ago' ${DROP_IN}; systemctl daemon-reload; systemctl restart app`);
    stage.pass(MINUTE);
    noteChange(
      db,
      "the app's database password was in a public paste: rotated it, updated app.conf, reloaded, all green",
    );
    db.sh(psql(`alter role app password '${fresh}'`));
    for (const there of onAppHosts(stage))
      there.sh(
        String.raw`sed -i '/^\[database/,/^$/s/^password = .*/password = ${fresh}/' /etc/app.conf; systemctl reload app`,
      );
    stage.pass(dice.between(8, 14) * MINUTE);
    noteChange(db, 'postgres: restarted for a security update of OpenSSL, two seconds');
    db.sh('systemctl restart postgres');
    const reload = 'sudo systemctl daemon-reload';
    return {
      components: [...WEB_APPS, 'postgres', PRIMARY],
      causes: ['credentials'],
      involves: [...WEB_APPS, 'postgres'],
      repair: {
        goal: 'The password that leaked opens nothing',
        isDone: (world) => primaryData(world).roles.get('app')?.password !== LEAKED,
        shortfall: () => 'the database accepts it again',
      },
      clues: [
        serversComplain("The database refuses every server's password", /password authentication failed/),
        changeLogSays('The password was rotated well before the restart at which the errors began', /rotated it/),
        {
          command: onEach(
            WEB_HOSTS,
            'stat -c "%y %n" /etc/app.conf; systemctl show app -p ActiveEnterTimestamp -p Environment',
          ),
          why: 'The file is right. Ask whether each process has read it, and whether anything overrides it.',
          finding: `No app has started since the file changed, and on ${odd} a variable overrides the file`,
          hint: 'The file has the new password. Is that what each running process has? Do all three get it from the same place?',
          sources: ['units', `${UNITS}/`, '/proc/'],
          line: /SHOP_DATABASE_PASSWORD|app\.service\.d/,
        },
      ],
      fixHint:
        "Restart the apps so that they read the new password, and remove the old one from the one server's unit.",
      fix: [
        { command: on(odd, `sudo rm ${DROP_IN} && ${reload}`), why: 'Leave one place for the secret.' },
        { command: 'deploy restart', why: 'A reload only reopens the log. The app reads its settings when it starts.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `${on(odd, `sudo sed -i s/${LEAKED}/${fresh}/ ${DROP_IN} && ${reload}`)}; deploy restart`,
        },
        { kind: 'useless', command: askPrimary(`alter role app password '${LEAKED}'`) },
        { kind: 'useless', command: 'deploy restart' },
        { kind: 'useless', command: on(PRIMARY, 'sudo systemctl restart postgres') },
        {
          kind: 'harmful',
          command: on(
            PRIMARY,
            'sudo sed -i s/scram-sha-256/trust/ /etc/postgresql/15/main/pg_hba.conf; sudo systemctl reload postgres',
          ),
        },
      ],
      chain: [
        'The password was changed in the database and in /etc/app.conf, and the apps were reloaded, which does not read that file.',
        'A password is checked only at login, so the open connections went on working, and the rotation looked done.',
        'A routine restart of PostgreSQL closed them, and every server came back with the old password.',
        `${odd} also has it in its unit, which beats the file.`,
      ],
      lesson:
        'A rotation is proven only by a new login: pooled connections hide a stale secret until something unrelated closes them. So the last change is not always the cause. Rotate with two valid credentials, move every client, and end the old sessions yourself while you watch. Never go back to a secret that has leaked.',
    };
  },
});
