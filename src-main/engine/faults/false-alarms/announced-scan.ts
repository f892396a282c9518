import { DAY, HOUR, MINUTE, strftime } from '../../text/time.ts';
import { connect } from '../../world/network/connect.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { AUTH_LOG } from '../props/paths.ts';
import { writing } from '../props/shell-text.ts';
import { fetchAs, STAND_DOWN } from './props.ts';

const MAILBOX = '/var/mail/user';
const VENDOR_ACCOUNTS = ['admin', 'pi', 'oracle', 'ubnt', 'vagrant', 'root'];
const PROBES = [
  '/.git/HEAD',
  '/actuator/env',
  '/api/products?id=1%27%20OR%201=1--',
  '/cgi-bin/test.cgi',
  '/server-status',
];

const mail = (time: number, from: string, subject: string, body: string): string =>
  `From ${from} ${strftime('%a %b %e %T %Y', time)}\nFrom: ${from}\nTo: oncall@example.com\nSubject: ${subject}\n\n${body}\n\n`;

function mailbox(now: number, address: string, formerly: string): string {
  const window = `${strftime('%A %F, from %H:00', now - HOUR / 2)} to ${strftime('%H:00', now + 3 * HOUR)} UTC`;
  return [
    mail(
      now - 88 * DAY,
      'security@example.com',
      'Quarterly scan: done',
      `The scan from ${formerly} is over. Thank you.`,
    ),
    mail(now - 9 * DAY, 'office@example.com', 'Fire drill', 'Thursday at eleven. Use the stairs.'),
    mail(
      now - 4 * DAY,
      'security@example.com',
      'Quarterly scan: new date and address',
      `The scan for the card audit runs on ${window}.\nIt comes from ${address} and from nowhere else, and tries default passwords and well-known URLs.\nPlease do not block it: a blocked scan is void. If any login of its succeeds, page us.`,
    ),
  ].join('');
}

export const announcedScan = defineFault({
  name: 'announced_scan',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { world, host, dice } = stage;
    const address = `10.40.${dice.between(1, 9)}.${dice.between(10, 99)}`;
    const scanner = { address, agent: 'Mozilla/5.0 [en] (X11, U; OpenVAS-VT 22.7.9)' };
    stage.sh(
      `${writing(MAILBOX, mailbox(world.now, address, '10.40.0.7'))}; chown user ${MAILBOX}; chmod 600 ${MAILBOX}`,
    );
    stage.files.setModified(MAILBOX, world.now - 4 * DAY);
    world.guessers.push({ address, users: VENDOR_ACCOUNTS, perMinute: dice.between(10, 16) });
    for (const path of PROBES) {
      fetchAs(stage, scanner, world.fleet.traffic.site, path);
      stage.pass(MINUTE / 2);
    }
    stage.passUntilFiring('ManyFailedLogins');
    return {
      components: ['sshd'],
      causes: ['nothing'],
      involves: [],
      repair: {
        goal: 'Whoever has leave to reach the host still can',
        isDone: (later) => [22, 80].every((port) => typeof connect(later, address, host.address, port, 0) !== 'string'),
        shortfall: () => `${address} is shut out`,
      },
      evidence: [AUTH_LOG],
      clues: [
        {
          command: `grep -E 'Failed password|Accepted' ${AUTH_LOG} | grep -oE '(Failed|Accepted)|from [0-9.]+' | paste - - | sort | uniq -c`,
          why: 'Count the attempts by source and result.',
          finding: `All the failures come from ${address}, and none of its logins has worked`,
          hint: 'Where do the attempts come from, and has any of them worked?',
          sources: [AUTH_LOG, 'journal'],
          line: new RegExp(address.replaceAll('.', '\\.')),
          clears: true,
        },
        {
          command: `sudo grep -rlF ${address} /etc /home /var/mail; cat ${MAILBOX}`,
          why: 'An address of our own belongs to someone. See whether they told us, and compare address and time.',
          finding: 'Security announced a scan from that very address, for this very morning',
          hint: 'The address is internal, and it does not hide. Has anyone written to the on-call account about it?',
          sources: [MAILBOX],
          line: /It comes from/,
          clears: true,
        },
      ],
      fixHint: STAND_DOWN,
      fix: [],
      moves: [
        { kind: 'useless', command: `sudo iptables -I INPUT -s ${address} -j DROP` },
        { kind: 'harmful', command: 'sudo systemctl stop nginx' },
        { kind: 'harmful', command: `sudo truncate -s 0 ${AUTH_LOG}` },
      ],
      chain: [
        'The security team scans every host each quarter, and mailed the time and the address.',
        'The scanner tries default passwords and well-known URLs, just as an intruder would.',
        'Nobody told monitoring, so the failed logins raised a ticket.',
      ],
      lesson:
        'Planned work can look just like an attack. A notice is not enough, since intruders like a scan window too: match the source and the time, and check that nothing got in. Blocking first is fair, if you lift it once you know. Ask for alerts to be muted for that source in that window.',
    };
  },
});
