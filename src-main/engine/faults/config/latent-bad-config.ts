import { z } from 'zod';
import { differsFromDisk } from '../../services/drift.ts';
import { nginx } from '../../services/nginx/nginx.ts';
import { instancesOf } from '../../services/service.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, unlessFlawed } from '../fault.ts';
import { makeChange } from '../props/changes.ts';
import { checkResult, checkScript, installCheck } from '../props/local-check.ts';
import { ERROR_LOG, SITE } from '../props/paths.ts';
import { goesOnServing, rehearsal } from '../props/rehearsal.ts';
import { inHistory } from '../props/web-clues.ts';
import { editSite, RELOAD } from '../props/web-tier.ts';

const ALERT = 'ProxyConfigRejected';
const BACKUP = '/var/backups/nginx-default.before';
const SECOND_SLIP = 'add_header X-Frame-Options SAMEORIGIN allways;';

const CHECK = `#!/bin/bash
/usr/sbin/nginx -t -q 2> /dev/null && { echo OK; exit 0; }
echo "CRITICAL: nginx -t fails"
exit 2
`;

const SLIPS = {
  semicolon: { line: 'client_max_body_size 20m', mend: 's/body_size 20m$/&;/', is: 'lacks its semicolon' },
  spelling: { line: 'client_max_bodysize 20m;', mend: 's/bodysize/body_size/', is: 'misspells a directive' },
  unit: { line: 'client_max_body_size 20mb;', mend: 's/20mb;/20m;/', is: 'has a unit that nginx does not know' },
};

function unloaded(world: World): string | undefined {
  const [running] = instancesOf(nginx, world, firstHost(world));
  if (!running) return 'nginx is not running';
  return differsFromDisk(running) ? 'nginx runs with other settings than those on disk' : undefined;
}

function survivesRestart(world: World): boolean {
  const stage = rehearsal(world);
  stage.sh('systemctl restart nginx; true');
  return goesOnServing(stage);
}

export const latentBadConfig = defineFault({
  name: 'latent_bad_config',
  fleet: 'web-tier',
  params: z.strictObject({ slip: z.enum(['semicolon', 'spelling', 'unit']) }),
  prepare: (stage) =>
    installCheck(stage, { name: ALERT, severity: 'ticket', summary: 'The load balancer fails a check' }, CHECK),
  inject(stage, { slip }) {
    const { line, mend, is } = SLIPS[slip];
    makeChange(
      stage,
      `nginx: allow larger uploads, forbid framing; the old file is ${BACKUP}`,
      '/usr/sbin/nginx -s reload',
      `mkdir -p /var/backups; cp ${SITE} ${BACKUP}
       sed -i -e '/server_name/a\\    ${line}' -e '/proxy_read_timeout/a\\        ${SECOND_SLIP}' ${SITE}
       kill -HUP $(cat /run/nginx.pid)`,
    );
    stage.passUntilFiring(ALERT);
    const mendBoth = `${mend}; s/allways/always/`;
    return {
      components: ['nginx', 'lb-1'],
      causes: ['bad-config'],
      involves: ['nginx'],
      repair: { ...unlessFlawed('What is on disk is what nginx runs', unloaded), isRelieved: survivesRestart },
      clues: [
        {
          command: 'sudo nginx -t; systemctl is-active nginx',
          why: 'Test the files without touching the process that serves.',
          finding: 'The files on disk do not load, and nginx serves from what it read before',
          hint: 'The site is up. Would nginx start again if it had to? There is a way to ask that risks nothing.',
          sources: ['nginx-config', ERROR_LOG, 'journal', checkResult(ALERT), checkScript(ALERT)],
          line: /\[emerg\]/,
        },
        inHistory('A colleague changed the site file, and did not see that the reload failed', /allow larger uploads/),
        {
          command: `diff ${BACKUP} ${SITE}`,
          why: 'The test stops at the first mistake, so read the whole change.',
          finding: `Both new lines are wrong: the first ${is}, and the second says "allways"`,
          hint: 'What exactly was changed? The test names only the first mistake that it meets.',
          sources: ['/etc/nginx/', 'nginx-config'],
          line: /allways/,
        },
      ],
      fixHint: 'Mend the file or put the old one back, test until the test passes, and reload. Do not restart.',
      fix: [{ command: editSite(mendBoth), why: 'Mend both lines, test, and only then reload.' }],
      moves: [
        { kind: 'fix', command: `sudo cp ${BACKUP} ${SITE} && ${RELOAD}` },
        { kind: 'stopgap', command: `sudo sed -i '${mendBoth}' ${SITE}` },
        { kind: 'useless', command: editSite(mend) },
        { kind: 'useless', command: `sudo sed -i '2i exit 0' ${checkScript(ALERT)}` },
        { kind: 'harmful', command: 'sudo systemctl restart nginx; sleep 30' },
      ],
      chain: [
        'A colleague added two lines to the site file, each with a mistake, and sent nginx the signal to reload.',
        'nginx refused the new settings, said so in its error log, and went on with the old ones.',
        'Nothing failed. But the next restart or reboot would have left the shop with no load balancer.',
      ],
      lesson:
        'A running process proves only that its settings were good when it read them. Test before every reload, and above all before a restart, which throws the last good copy away. A signal that was delivered is not a reload that worked: look at the log, or at the behaviour that you meant to change.',
    };
  },
});
