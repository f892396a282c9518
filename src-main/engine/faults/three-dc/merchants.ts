import { catchUp, GATEWAY_PER_SECOND } from '../../services/three-dc/webhooks.ts';
import { installProgram } from '../props/install.ts';
import { installCheck } from '../props/local-check.ts';
import { UNITS } from '../props/paths.ts';
import { writing } from '../props/shell-text.ts';
import type { Stage } from '../stage.ts';

export const WEBHOOKS_FILE = '/etc/ledger/webhooks.conf';
export const WEBHOOKS_URL = 'http://localhost:8090';
const PROGRAM = '/opt/ledger/bin/webhooks';

const SETTINGS = `# Tells merchants of each transfer. They ship goods when they hear of it.
port = 8090
workers = 4
queue_length = 16
ledger_address = 10.1.0.11:5432
# About 6 transfers are made each second. The merchants' gateway allows us ${GATEWAY_PER_SECOND}.
per_second = 8
# An older event is set aside, unsent. POST /replay queues those again.
max_age_seconds = 900
`;

const UNIT = `[Unit]
Description=Webhooks to merchants
After=network.target

[Service]
Type=notify
ExecStart=${PROGRAM} --config ${WEBHOOKS_FILE}
ExecReload=/bin/kill -HUP $MAINPID
Restart=on-failure

[Install]
WantedBy=multi-user.target
`;

const CHECK = `#!/bin/bash
# Asks webhooks.service whether merchants have heard of every transfer.
curl -fsS -m 5 ${WEBHOOKS_URL}/metrics | awk '
  /^webhooks_/ { value[substr($1, 10)] = $2 }
  END {
    late = !NR || value["seconds_behind"] > 300 || value["expired"] > 0
    printf "%s - %d s behind, %d waiting, %d expired\\n", (late ? "WARNING" : "OK"), value["seconds_behind"], value["waiting"], value["expired"]
    exit late
  }'
`;

/** Sets up the dispatcher of webhooks on the stage's host, up to date and with its check. */
export function installWebhooks(stage: Stage): void {
  installProgram(stage, PROGRAM, 'ledger-webhooks');
  catchUp(stage);
  stage.sh(`set -e; mkdir -p /var/log/webhooks
    ${writing(WEBHOOKS_FILE, SETTINGS)}
    ${writing(`${UNITS}/webhooks.service`, UNIT)}
    systemctl daemon-reload; systemctl enable --now webhooks`);
  installCheck(
    stage,
    { name: 'WebhooksLate', severity: 'ticket', summary: 'Merchants have not heard of transfers' },
    CHECK,
  );
}

export const setWebhooks = (key: string, value: number): string =>
  `sudo sed -i 's/^${key} = .*/${key} = ${value}/' ${WEBHOOKS_FILE} && sudo systemctl reload webhooks`;
