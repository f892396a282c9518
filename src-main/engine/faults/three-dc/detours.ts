import type { SolutionStep } from '#shared/scorecard.ts';
import { attachmentAt } from '../../world/network/links.ts';
import type { World } from '../../world/world.ts';

export const OVER_BACKUP: readonly [SolutionStep, SolutionStep] = [
  {
    command: 'ssh dc1_router sudo ip route replace 10.2.0.0/16 via 172.31.1.2',
    why: "Send dc2's traffic over the first backup link.",
  },
  {
    command: 'ssh -J dc1_router 172.31.1.2 sudo ip route replace 10.1.0.0/16 via 172.31.1.1',
    why: 'Answers need a route too. The far end of the link can be reached from its neighbour without one.',
  },
];

export const THROUGH_DC3: readonly SolutionStep[] = [
  {
    command: 'ssh dc1_router sudo ip link set oob_tunnel up',
    why: 'The tunnel is too narrow for customers, but it gets you to the far router.',
  },
  {
    command:
      'ssh -J dc1_router 172.31.99.2 sudo tc qdisc replace dev wan23 root tbf rate 500mbit burst 1mb latency 50ms',
    why: 'The detour shares a link with bulk copies. Cap them, so that requests get through.',
  },
  {
    command: 'ssh -J dc1_router 172.31.99.2 sudo ip route replace 10.1.0.0/16 via 172.31.23.2',
    why: "Send dc2's traffic for dc1 through dc3.",
  },
  {
    command: 'ssh dc1_router sudo ip route replace 10.2.0.0/16 via 172.31.13.2',
    why: 'And the same in the other direction.',
  },
];

export const detourIn = (world: World): readonly SolutionStep[] =>
  attachmentAt(world, 'dc1_router', 'backup1')?.link.isCut ? THROUGH_DC3 : OVER_BACKUP;

export const oneLine = (steps: readonly SolutionStep[]): string => steps.map(({ command }) => command).join('; ');

/** A move that can be made only once dc2 can be reached. */
export const afterDetour = (world: World, command: string): string => `${oneLine(detourIn(world))}; ${command}`;
