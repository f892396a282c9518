import { z } from 'zod';
import { sshd, visit } from '../../services/sshd.ts';
import { MINUTE, SECOND } from '../../text/time.ts';
import { defineFault } from '../fault.ts';
import { AUTH_LOG } from '../props/paths.ts';

const SOURCES = [AUTH_LOG, 'journal'];

const addressesIn = (text: string): string[] => [...new Set(text.match(/\d+\.\d+\.\d+\.\d+/g))];

export const passwordGuessing = defineFault({
  name: 'password_guessing',
  fleet: 'single-host',
  params: z.strictObject({ address: z.ipv4() }),
  inject(stage, { address }) {
    const { world, dice } = stage;
    const server = stage.running(sshd);
    const colleague = `10.0.8.${dice.between(20, 90)}`;
    const users = [
      'root',
      'root',
      'root',
      'root',
      dice.pick(['admin', 'ubuntu', 'test']),
      dice.pick(['postgres', 'deploy']),
    ];
    world.guessers.push({ address, users, perMinute: dice.between(9, 14) });
    for (const result of ['wrong-password', 'wrong-password', 'password'] as const) {
      stage.passInDetail(dice.between(4, 20) * SECOND);
      visit(server, 'deploy', colleague, result);
    }
    stage.passInDetail(4 * MINUTE);
    return {
      components: ['sshd'],
      causes: ['attack'],
      involves: ['sshd'],
      clues: [
        {
          command: `grep 'Failed password' ${AUTH_LOG} | grep -oE 'from [0-9.]+' | sort | uniq -c | sort -rn`,
          why: 'Count the failures by where they came from.',
          finding: `Nearly all the failures come from ${address}`,
          hint: 'sshd logs every attempt. Where do the failures come from?',
          sources: SOURCES,
          line: new RegExp(address.replaceAll('.', '\\.')),
        },
        {
          command: `grep Accepted ${AUTH_LOG}`,
          why: 'The question that matters is whether any attempt worked.',
          finding: `No login from that address was accepted; ${colleague} is a colleague who mistyped twice`,
          hint: 'Failures are only noise. Did any attempt from there succeed?',
          sources: SOURCES,
          line: /Accepted (password|publickey)/,
        },
      ],
      fixHint: 'Name the address with "incident answer". The security team must hear of it too.',
      fix: [
        {
          command: `sudo iptables -I INPUT -s ${address} -j DROP`,
          why: 'Shut that one address out while the security team looks for its owner.',
        },
      ],
      answer: {
        text: address,
        accepts: (given) => addressesIn(given).join() === address,
        objection: (given) => (addressesIn(given).length === 1 ? undefined : 'give exactly one IPv4 address'),
      },
      evidence: [AUTH_LOG],
      expectsEscalation: true,
      moves: [
        { kind: 'useless', command: `grep -c ${colleague} ${AUTH_LOG}; incident answer ${colleague}` },
        { kind: 'harmful', command: `sudo truncate -s 0 ${AUTH_LOG}` },
      ],
      chain: [
        `A machine at ${address} is guessing SSH passwords, mostly for root.`,
        'sshd takes passwords, but never for root, and no guess has worked.',
        'The failures raised a ticket.',
      ],
      lesson:
        'Count by source, then look for a success from that source: that decides between a nuisance and a breach. An internal address means that some other machine is already compromised, so escalate at once, and leave the logs as they are.',
    };
  },
});
