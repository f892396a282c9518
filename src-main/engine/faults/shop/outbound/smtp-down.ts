import { RELAY_FILE } from '../../../services/shop/roles/email.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { SYSTEM_LOGS } from '../../props/paths.ts';
import { inLog, passesItsCheck, post, withCallers } from '../props.ts';

const RELAYS = ['mail-1', 'mail-2'] as const;

export const smtpDown = defineFault({
  name: 'smtp_down',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  prepare: (stage) => stage.files.write(RELAY_FILE, `${stage.dice.pick(RELAYS)}.internal:25\n`),
  inject(stage) {
    const { world, files } = stage;
    const [relay, spare] = files.read(RELAY_FILE).startsWith(RELAYS[0]) ? RELAYS : [RELAYS[1], RELAYS[0]];
    stage.on(relay).strike('systemctl kill --signal=SEGV postfix');
    return {
      components: ['email', 'postfix', relay],
      causes: ['crashed', 'network'],
      involves: [...withCallers(world, 'email'), 'postfix'],
      repair: passesItsCheck('email'),
      clues: [
        {
          ...inLog('email', { finding: `email cannot connect to its relay, ${relay}`, line: /smtp: connect to/ }),
          command: 'grep smtp /var/log/email/error.log | tail -n 3',
          hint: 'Notifications fail because their mail does. What does the service that sends it say?',
        },
        {
          command: `ssh ${relay} systemctl status postfix`,
          why: 'A refusal means that the host is up and nothing listens. Ask it why.',
          finding: `postfix has crashed on ${relay}`,
          hint: 'The relay is another host, and you can log in to it.',
          sources: ['units', ...SYSTEM_LOGS],
          line: /postfix\.service: Main process exited|× postfix\.service/,
        },
      ],
      fixHint: 'There are two relays, and email stays with the one that it has. Move it over, or bring that one back.',
      fix: [
        { command: post(world, 'email', '/email/reconnect_smtp'), why: `Send mail through ${spare}, which is well.` },
      ],
      moves: [
        { kind: 'fix', command: `ssh ${relay} sudo systemctl start postfix` },
        { kind: 'fix', command: `echo ${spare}.internal:25 > ${RELAY_FILE}` },
        { kind: 'useless', command: 'restart_service email' },
      ],
      chain: [
        `postfix crashed on ${relay}, a host whose services nothing watches.`,
        'email remembers its relay in a file, and does not turn to the other by itself.',
        'No mail leaves, so every notification fails.',
      ],
      lesson:
        'A spare that needs a person to switch to it is not fail-over. When a service blames something outside the dashboard, follow the address in its error, and put that dependency on the dashboard afterwards.',
    };
  },
});
