import { z } from 'zod';
import { DAY, MINUTE, strftime } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { reach } from '../../world/network/connect.ts';
import { hostNamed, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { rehearsal } from '../props/rehearsal.ts';
import { on } from '../props/shell-text.ts';
import { serversComplain } from '../props/web-clues.ts';
import { STORES, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';

const RULES = '/etc/iptables/rules.v4';
const RESTORE = `iptables-restore ${RULES}`;

const mistakesAt = (
  port: number,
): Record<'blocklist' | 'narrowed', Record<'note' | 'edit' | 'mend' | 'cause', string>> => ({
  blocklist: {
    note: 'rules.v4: keep out the two scanners at 10.0.20.12 and .13 (SEC-4471)',
    edit: `/^:OUTPUT/a -A INPUT -s 10.0.2.12/31 -p tcp -m tcp --dport ${port} -m comment --comment SEC-4471 -j DROP`,
    mend: 's|10.0.2.12/31|10.0.20.12/31|',
    cause: 'A rule against two scanners lacks a digit, and drops 10.0.2.12/31: web-2 and web-3',
  },
  narrowed: {
    note: `rules.v4: port ${port} only for the web servers and db-2, not the whole subnet (SEC-4471)`,
    edit: `/--dport ${port} /{s|10.0.2.0/24|10.0.2.8/30|;p;s|10.0.2.8/30|10.0.2.22/32|}`,
    mend: 's|10.0.2.8/30|10.0.2.8/29|',
    cause:
      'The rule that lets the web servers in was narrowed to 10.0.2.8/30, which ends at .11, so the policy drops web-2 and web-3',
  },
});

function letsAllIn(world: World, port: number): boolean {
  const target = { protocol: 'tcp', destination: hostNamed(world, 'db-1').address, port } as const;
  return WEB_HOSTS.every((host) => typeof reach(world, hostNamed(world, host), target, 0) !== 'string');
}

function savedRulesLetAllIn(world: World, port: number): boolean {
  const stage = rehearsal(world).on('db-1');
  // A file that does not load leaves a host that has just booted with no rules to speak of.
  stage.sh(`iptables -F; ${RESTORE}; true`);
  return letsAllIn(stage.world, port);
}

export const firewallDrop = defineFault({
  name: 'firewall_drop',
  fleet: 'web-tier',
  params: z.strictObject({ service: z.enum(['postgres', 'redis']), mistake: z.enum(['blocklist', 'narrowed']) }),
  inject(stage, { service, mistake }) {
    const { world, dice } = stage;
    const { port, needs } = STORES[service];
    const { note, edit, mend, cause } = mistakesAt(port)[mistake];
    const there = stage.on('db-1');
    const editedMinutesAgo = dice.between(20, 50);
    const schedule = `${strftime('%-M', world.now + MINUTE)} * * * * root /usr/sbin/${RESTORE}`;
    there.files.write('/etc/cron.d/firewall', `# Undoes changes made by hand. Edit ${RULES} instead.\n${schedule}\n`);
    there.files.setModified('/etc/cron.d/firewall', world.now - 140 * DAY);
    there.sh(`mkdir -p /etc/iptables; iptables-save | grep -v '^#' > ${RULES}; sed -i '${edit}' ${RULES}`);
    there.files.setModified(RULES, world.now - editedMinutesAgo * MINUTE);
    noteChange(there, note, editedMinutesAgo * MINUTE);
    stage.passUntil('cron loads the rules', () => !letsAllIn(world, port));
    const allow = `-I INPUT -s 10.0.2.12/31 -p tcp --dport ${port} -j ACCEPT`;
    return {
      components: ['db-1', service],
      causes: ['network', 'bad-config'],
      involves: [service, ...WEB_APPS],
      repair: {
        goal: 'Every server reaches db-1, now and once its saved rules are next loaded',
        isDone: (now) => letsAllIn(now, port) && savedRulesLetAllIn(now, port),
        shortfall: (now) =>
          letsAllIn(now, port) ? 'the saved rules would shut them out again' : 'some of them are still shut out',
      },
      clues: [
        serversComplain(`web-2 and web-3 time out on port ${port}, and web-1 does not`, /timed out|timeout expired/),
        {
          command: on('web-3', `ping -c 1 db-1; nc -zv -w 2 db-1 ${port}`),
          why: 'A port with nothing behind it refuses at once. Silence from a host that answers pings is a filter.',
          finding: `db-1 answers pings from web-3, but says nothing on port ${port}`,
          hint: 'From a server that fails, try the host and then the port. Is it refused, or is there no answer?',
          sources: ['http'],
          line: /\(tcp\) (failed: Connection )?timed out|Unable to connect.*timed out/,
        },
        {
          command: on('db-1', `sudo iptables -nvL INPUT; cat /etc/cron.d/firewall; tail -n 2 ${CHANGE_LOG}`),
          why: 'Read the rules with their counters, and find out where they come from before you change them.',
          finding: cause,
          hint: 'Go through the rules on db-1 as a packet from 10.0.2.13 would. Which addresses does each prefix cover?',
          sources: ['firewall', RULES],
          line: /10\.0\.2\.(12\/31|8\/30)/,
        },
      ],
      fixHint: 'Correct that one rule in the file that db-1 loads its rules from, and load it.',
      fix: [
        {
          command: on('db-1', `sudo sed -i '${mend}' ${RULES} && sudo ${RESTORE}`),
          why: 'Make the rule say what its author meant, in the file, since cron loads that every hour.',
        },
      ],
      moves: [
        { kind: 'fix', command: on('db-1', `sudo iptables ${allow} && sudo iptables-save -f ${RULES}`) },
        {
          kind: 'fix',
          command: on(
            'db-1',
            `sudo iptables ${allow.replace('-s 10.0.2.12/31', '-m iprange --src-range 10.0.2.11-10.0.2.13')} && sudo netfilter-persistent save`,
          ),
        },
        { kind: 'stopgap', command: on('db-1', `sudo iptables ${allow}`) },
        { kind: 'stopgap', command: on('db-1', `sudo iptables ${allow}; sudo rm /etc/cron.d/firewall`) },
        { kind: 'useless', command: on('db-1', `sudo systemctl restart ${service}`) },
        { kind: 'harmful', command: on('db-1', 'sudo iptables -P INPUT ACCEPT && sudo iptables -F') },
      ],
      chain: [
        `${cause}.`,
        `The file was edited ${editedMinutesAgo} minutes before cron loaded it, so its author saw nothing go wrong.`,
        `${needs} on those two servers waited for an answer that never came, while ${service} stayed healthy.`,
      ],
      lesson:
        'Refused means that the host is there and nothing listens. A time-out from a host that answers pings means that something drops the packet, and the counters say which rule. Change that rule only, and change it where it is kept: the running rules last until the next load, and a flush either opens the host or locks you out.',
    };
  },
});
