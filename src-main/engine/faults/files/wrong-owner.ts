import { z } from 'zod';
import { below } from '../../grading/survival.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, unlessFlawed } from '../fault.ts';
import { configuring, noting, overriding, RELOAD_AND_RESTART, viaSudo } from '../props/shell-text.ts';
import { appComplains, COLLEAGUES, runningApp } from '../props/single-host.ts';

const STATE = '/var/lib/shop';
const SESSIONS = `${STATE}/sessions`;

function shortfall(world: World): string | undefined {
  const running = runningApp(world);
  const directory = running?.daemon.config['storage.sessions'];
  if (!running || !directory) return 'it keeps no sessions';
  if (running.process.uid === 0) return 'it runs as root';
  const isOpen = below(world, firstHost(world), directory).some(([, { mode }]) => mode & 0o002);
  return isOpen ? 'any account can write sessions' : undefined;
}

export const wrongOwner = defineFault({
  name: 'wrong_owner',
  fleet: 'single-host',
  canWait: true,
  params: z.strictObject({ at: z.enum(['directory', 'parent']).default('directory') }),
  inject(stage, { at }) {
    const colleague = stage.dice.pick(COLLEAGUES);
    const isParent = at === 'parent';
    const path = isParent ? STATE : SESSIONS;
    const copy = isParent ? `install -d -m 750 ${STATE}.new` : `cp -r ${SESSIONS} ${SESSIONS}.new`;
    stage.strike(`install -d -o app -g app -m 750 ${STATE} ${SESSIONS}
      ${configuring(`[storage]\nsessions = ${SESSIONS}`)}; systemctl restart app; sleep 30
      ${viaSudo(copy)}${isParent ? `; ${viaSudo(`cp -a ${SESSIONS} ${STATE}.new/`)}` : ''}
      ${viaSudo(`mv ${path} ${path}.old`)}; ${viaSudo(`mv ${path}.new ${path}`)}
      ${noting(`${colleague}: rebuilt the bloated session directory, old one kept beside it`)}`);
    return {
      components: ['app', stage.host.name],
      causes: ['permissions'],
      involves: ['app'],
      repair: unlessFlawed('The app keeps its sessions, with no more rights than it needs', shortfall),
      clues: [
        appComplains(`The app may not create files in ${SESSIONS}`, /create .*Permission denied/),
        {
          command: 'systemctl show -p User app',
          why: 'Rights depend on who asks.',
          finding: 'The app runs as the user app',
          hint: 'Which account does the app run as?',
          sources: ['units', 'processes', '/etc/systemd/'],
          line: /User=app|^app /m,
        },
        {
          command: `sudo namei -l ${SESSIONS}`,
          why: 'Every directory on the way must let it through, not only the last.',
          finding: `${path} belongs to root`,
          hint: 'Check the owner and mode of each directory on that path.',
          sources: ['stat:/var/lib/'],
          line: new RegExp(`root +root\\b.*\\b${isParent ? 'shop' : 'sessions'}$`, 'm'),
        },
      ],
      fixHint: `${path}.old shows what the owner and mode used to be.`,
      fix: [
        {
          command: `sudo chown -R app:app ${path}`,
          why: 'Give it back to the one account that needs it. No restart is needed.',
        },
      ],
      moves: [
        { kind: 'fix', command: `sudo chgrp app ${path} && sudo chmod 770 ${path}` },
        { kind: 'useless', command: `${overriding('app', 'User=root')} && ${RELOAD_AND_RESTART}` },
        { kind: 'useless', command: 'sudo systemctl restart app' },
        { kind: 'harmful', command: `sudo chmod -R 777 ${STATE}` },
      ],
      chain: [
        `${colleague} rebuilt ${path} with sudo, so the new one belongs to root.`,
        isParent
          ? 'The sessions directory itself is right, but the app cannot pass through its parent.'
          : 'The app may no longer write there.',
        'Every request that needs a session fails.',
      ],
      lesson:
        'What root copies or creates belongs to root, unless cp -a or rsync -a keeps the owner. For "Permission denied", ask who the process runs as and walk the whole path with namei -l. Restore the owner: chmod 777, or running as root, turns an outage into a security hole.',
    };
  },
});
