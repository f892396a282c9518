import { z } from 'zod';
import { EXPORTER_PORT } from '../../services/neighbours/node-exporter.ts';
import { MINUTE } from '../../text/time.ts';
import { defineFault } from '../fault.ts';
import { installProgram } from '../props/install.ts';
import { installCheck } from '../props/local-check.ts';
import { SYSTEM_LOGS, UNITS } from '../props/paths.ts';
import { on, writing } from '../props/shell-text.ts';
import { readsCheck, STAND_DOWN } from './props.ts';

const ALERT = 'DatabaseHostDown';
const TARGET = 'db-1';
const UNIT = 'node_exporter';
const PROGRAM = `/usr/local/bin/${UNIT}`;

const UNIT_TEXT = `[Unit]
Description=Prometheus exporter for machine metrics

[Service]
User=nobody
ExecStart=${PROGRAM}

[Install]
WantedBy=multi-user.target
`;

const CHECK = `#!/bin/bash
# Pages when the database host is down.
curl -fsS -m 5 -o /dev/null http://${TARGET}:${EXPORTER_PORT}/metrics 2>/dev/null && echo "OK - ${TARGET} is up" && exit 0
echo "CRITICAL - ${TARGET} is down"
exit 2
`;

export const deadExporter = defineFault({
  name: 'dead_exporter',
  fleet: 'web-tier',
  params: z.strictObject({ how: z.enum(['crashed', 'stopped']).default('crashed') }),
  prepare(stage) {
    const there = stage.on(TARGET);
    installProgram(there, PROGRAM, UNIT);
    there.sh(`set -e; ${writing(`${UNITS}/${UNIT}.service`, UNIT_TEXT)}
      iptables -I INPUT -s ${stage.host.address} -p tcp --dport ${EXPORTER_PORT} -j ACCEPT
      systemctl daemon-reload; systemctl enable --now ${UNIT}`);
  },
  inject(stage, { how }) {
    const there = stage.on(TARGET);
    installCheck(stage, { name: ALERT, severity: 'page', summary: `${TARGET} is down` }, CHECK);
    stage.pass(MINUTE);
    if (how === 'stopped') there.traceSudo('deploy', `/usr/bin/systemctl stop ${UNIT}`);
    there.sh(how === 'stopped' ? `systemctl stop ${UNIT}` : `kill -SEGV ${there.mainProcess(UNIT).pid}`);
    stage.passUntilFiring(ALERT);
    return {
      components: [TARGET],
      causes: ['nothing', how],
      involves: [],
      clues: [
        readsCheck(ALERT, `"Down" means only that port ${EXPORTER_PORT} gave no metrics`, /:9100/),
        {
          command: `curl -s http://web-1:8080/health; ${on(TARGET, 'uptime; pg_isready')}`,
          why: 'Ask the database, and those who use it, by a way that does not go through the exporter.',
          finding: `${TARGET} is up, and the app reaches its database`,
          hint: 'Get a second opinion. Does the host answer, and do those who need it get what they ask for?',
          sources: ['http', 'database', 'ssh', 'path'],
          line: /"database": ?"ok"|accepting connections|\(\d+ rows?\)|200 \/health|load average|bytes from (db-1|10\.0\.2\.21)|Main PID: \d+ \(postgres\)/,
          clears: true,
        },
        {
          command: on(TARGET, `systemctl status ${UNIT} --no-pager`),
          why: 'See what became of the thing that the check does ask.',
          finding: `Only the exporter has ${how}`,
          hint: `What should be listening on port ${EXPORTER_PORT} there?`,
          sources: ['units', ...SYSTEM_LOGS],
          line: /node_exporter/,
        },
      ],
      fixHint: `${STAND_DOWN} Starting the exporter again does no harm.`,
      fix: [],
      moves: [
        { kind: 'useless', command: on(TARGET, `sudo systemctl start ${UNIT}`) },
        { kind: 'harmful', command: on(TARGET, 'sudo systemctl restart postgres redis') },
        { kind: 'harmful', command: on(TARGET, 'sudo iptables -P INPUT ACCEPT; sudo iptables -F') },
      ],
      chain: [
        `The metrics exporter on ${TARGET} ${how === 'stopped' ? 'was stopped for an upgrade, and forgotten' : 'crashed, and has no restart policy'}.`,
        'The check takes a failed scrape for a dead host.',
        'The database never missed a query.',
      ],
      lesson:
        'A failed scrape says that monitoring cannot see, not that the host is gone. If the database were down, customers would be failing, so when one signal disagrees with the rest, doubt it first. Confirm by another path before you restart or fail over, then have the exporter brought back: until then you are blind there.',
    };
  },
});
