import { z } from 'zod';
import { connect } from '../../world/network/connect.ts';
import { hostNamed, type World } from '../../world/world.ts';
import { type Clue, defineFault } from '../fault.ts';
import { detourIn, OVER_BACKUP, oneLine, THROUGH_DC3 } from './detours.ts';
import { setCut } from './links.ts';

const FIBRE = [['dc1_router', 'fibre0']] as const;
const BACKUPS = [
  ['dc1_router', 'backup1'],
  ['dc1_switch', 'backup2'],
] as const;
const SSH_PORT = 22;

const areJoined = (world: World): boolean =>
  ['dc1_server_a', 'dc1_server_b'].every((from) =>
    ['dc2_server_a', 'dc2_server_b'].every(
      (to) => typeof connect(world, hostNamed(world, from), to, SSH_PORT, 0) !== 'string',
    ),
  );

const CLUES: readonly Clue[] = [
  {
    command: 'tail -n 3 /var/log/api/error.log',
    why: 'See what the failing requests have in common.',
    finding: 'The API in dc1 has no route to what it needs in dc2',
    hint: 'The API logs why each request failed. Where is the thing that it cannot reach?',
    sources: ['/var/log/api/', 'http'],
    line: /No route to host/,
  },
  {
    command: 'traceroute -n dc2_server_a',
    why: 'Find the hop at which packets stop.',
    finding: "Packets for dc2 get no further than dc1's router",
    hint: 'How far does a packet for dc2 get?',
    sources: ['path'],
    line: /!H|Host Unreachable/,
  },
  {
    command: 'ssh dc1_router ip route',
    why: 'Ask that router where it sends them.',
    finding: 'The only route to dc2 uses fibre0, which has no carrier',
    hint: 'Which link does the last router that answers use for dc2, and is there light on it?',
    sources: ['routes', 'links'],
    line: /fibre0.*(linkdown|NO-CARRIER)|Link detected: no/,
  },
];

const BACKUPS_CLUE: Clue = {
  command: 'ssh dc1_router ip link; ssh dc1_switch ip link show backup2',
  why: 'See which other links are left.',
  finding: 'The backup links are dark too, which leaves the way through dc3',
  hint: 'Before you choose another link, see which of them still have a carrier.',
  sources: ['links', 'routes'],
  line: /backup\d.*(NO-CARRIER|linkdown)/,
};

export const fibreCut = defineFault({
  name: 'fibre_cut',
  fleet: 'three-dc',
  params: z.strictObject({ backups: z.enum(['up', 'cut']).default('up') }),
  inject({ world }, { backups }) {
    const isTotal = backups === 'cut';
    for (const [host, device] of [...FIBRE, ...(isTotal ? BACKUPS : [])]) setCut(world, host, device, true);
    return {
      components: ['dc1_router', 'dc2_router'],
      causes: ['network'],
      involves: ['api-dc1', 'api-dc2'],
      repair: { goal: 'The servers of dc1 and dc2 reach each other', isDone: areJoined },
      clues: isTotal ? [...CLUES, BACKUPS_CLUE] : CLUES,
      fixHint: 'The cable cannot be mended from here. Route round it, in both directions; ~/README has the map.',
      fix: detourIn(world),
      moves: [
        ...(isTotal ? [] : [{ kind: 'fix', command: oneLine(THROUGH_DC3) } as const]),
        { kind: 'useless', command: OVER_BACKUP[0].command },
        { kind: 'useless', command: "ssh dc1_router 'sudo ip link set fibre0 down; sudo ip link set fibre0 up'" },
        { kind: 'useless', command: 'sudo systemctl restart api' },
      ],
      chain: [
        `A digger cut the fibre between dc1 and dc2${isTotal ? ', and both backup links, which lay in the same duct' : ''}.`,
        'Routes are static, so both routers went on sending into the dead link.',
        "dc1 lost the namenode, and with it every file. dc2 lost its way to dc1's ledger.",
      ],
      lesson: isTotal
        ? 'Backups that share a duct are not backups. Keep a narrow way in that carries no customers, and see what else uses a detour before you move traffic onto it.'
        : 'A spare link is no use until a route points at it. Follow a packet hop by hop, and remember that the answer needs a route of its own.',
    };
  },
});
