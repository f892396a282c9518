import type { Alert } from '#shared/panels.ts';
import { DAY } from '../../text/time.ts';
import type { Stage } from '../stage.ts';
import { writing } from './shell-text.ts';

export const CHECKS = '/etc/monitoring/checks';
const RESULTS = '/var/lib/monitoring';
const RUNNER = '/usr/local/bin/run-checks';
const TABLE = '/etc/cron.d/monitoring';

const RUNNER_TEXT = `#!/bin/bash
# Runs this host's checks. Monitoring collects the results, and raises the alert of the same name.
# As with Nagios plugins, a check prints one line and exits 0 (OK), 1 (WARNING) or 2 (CRITICAL).
for check in ${CHECKS}/*; do
  name=\${check##*/}
  said=$("$check" 2>&1)
  status=$?
  echo "$status $said" > "${RESULTS}/$name"
  [ $status = 0 ] || logger -t checks -p daemon.warning "$name: $said"
done
`;

export const checkScript = (name: string): string => `${CHECKS}/${name}`;
export const checkResult = (name: string): string => `${RESULTS}/${name}`;

/** Has cron run a script on the stage's host every minute. The alert fires for as long as that script fails. */
export function installCheck(stage: Stage, alert: Omit<Alert, 'since'>, script: string): void {
  const { host, files, world, dice } = stage;
  const path = checkScript(alert.name);
  stage.sh(`set -e
    ${writing(path, script)}
    ${writing(RUNNER, RUNNER_TEXT)}
    ${writing(TABLE, `* * * * * root ${RUNNER}\n`)}
    mkdir -p ${RESULTS}; chmod 755 ${path} ${RUNNER}; ${RUNNER}`);
  for (const each of [path, RUNNER, TABLE]) files.setModified(each, world.now - dice.between(200, 400) * DAY);
  const check = { ...alert, summary: `${alert.summary} (${host.name}:${path})`, resultFile: checkResult(alert.name) };
  host.localChecks = [...(host.localChecks ?? []), check];
}
