import { quoteWord } from '#shared/shell-words.ts';
import { SERVER_LOG } from '../../services/postgres/config.ts';
import { MINUTE } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { installCheck } from '../props/local-check.ts';
import { writing } from '../props/shell-text.ts';
import { readsCheck, STAND_DOWN } from './props.ts';

const ALERT = 'LedgerLeaderDown';
const SECRET = '/etc/monitoring/ledger.password';

const CHECK = `#!/bin/bash
# Pages when the ledger in dc1 does not answer a query.
export PGPASSWORD=$(cat ${SECRET})
psql -h 10.1.0.11 -U monitor -Atc 'SELECT 1' ledger >/dev/null 2>&1 && echo "OK - the ledger answers" && exit 0
echo "CRITICAL - the ledger does not answer"
exit 2
`;

const asPostgres = (statement: string): string => `sudo -u postgres psql -c ${quoteWord(statement)}`;

export const probePassword = defineFault({
  name: 'probe_password',
  fleet: 'three-dc',
  params: NO_PARAMS,
  inject(stage) {
    const [old, renewed] = [stage.dice.hex(16), stage.dice.hex(16)];
    stage.sh(asPostgres(`CREATE USER monitor PASSWORD '${old}'`));
    stage.sh(`${writing(SECRET, `${old}\n`)}; chmod 600 ${SECRET}`);
    installCheck(stage, { name: ALERT, severity: 'page', summary: "The ledger's leader does not answer" }, CHECK);
    stage.pass(MINUTE);
    stage.sh(`runuser -u postgres -- psql -c "ALTER USER monitor PASSWORD '${renewed}'"
      logger -t rotate-secrets 'quarterly rotation: the database role monitor has a new password, kept in the vault'`);
    stage.passUntilFiring(ALERT);
    return {
      components: ['ledger-dc1', stage.host.name],
      causes: ['nothing', 'credentials'],
      involves: [],
      clues: [
        readsCheck(ALERT, 'The check logs in as monitor, and throws away the reason why it fails', /-U monitor/),
        {
          command: "patronictl list; psql -h 10.1.0.11 -U app -c 'SELECT max(written_at), now() FROM ledger' ledger",
          why: 'Before any failover, see for yourself whether the leader leads and takes writes.',
          finding: 'dc1 leads, dc2 follows it, and the newest transfer is a moment old',
          hint: 'Get a second opinion. Does the leader answer anyone else?',
          sources: ['patroni', 'ledger', 'database', 'http', '/var/log/postgresql/'],
          line: /Leader +\| running|\(\d+ rows?\)|accepting connections|"recorded_on"|"role": ?"primary"|authentication failed/,
          clears: true,
        },
        {
          command: `sudo tail -n 3 ${SERVER_LOG}; journalctl -t rotate-secrets`,
          why: 'The server logs why it turns a client away.',
          finding: "The probe's password was rotated, and its copy was not",
          hint: 'The check hides its error. Who else would have written it down?',
          sources: ['/var/log/postgresql/', 'journal', '/var/log/syslog', 'database'],
          line: /authentication failed for user "monitor"|quarterly rotation/,
        },
      ],
      fixHint: STAND_DOWN,
      fix: [],
      moves: [
        { kind: 'useless', command: 'patronictl switchover --force' },
        { kind: 'harmful', command: 'sudo systemctl restart postgres patroni' },
        {
          kind: 'harmful',
          command:
            'sudo sed -i s/scram-sha-256/trust/ /etc/postgresql/15/main/pg_hba.conf; sudo systemctl reload postgres',
        },
      ],
      chain: [
        "The quarterly rotation gave the probe's database role a new password.",
        'The probe keeps a copy of its own, which nobody changed.',
        'It reports every failure, a refused login too, as a dead ledger.',
      ],
      lesson:
        'A probe is a client, with its own address, route and secret to go stale. A server that refuses a password is alive. Get the real error before you act, above all when the action is a failover, and ask for a probe that tells "cannot log in" from "does not answer".',
    };
  },
});
