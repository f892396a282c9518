import { z } from 'zod';
import { errorLog } from '../../services/shop/log.ts';
import { ROLES } from '../../services/shop/roles/index.ts';
import { settingsPath } from '../../services/shop/settings.ts';
import type { World } from '../../world/world.ts';
import type { Clue, Repair } from '../fault.ts';
import { callersOf, isWell } from '../signs.ts';

export const ShopService = z.enum([...ROLES.keys()]);

type Sighting = Pick<Clue, 'finding' | 'line'>;

/** What `status` shows of a service. Its own /healthz and its log count too. */
export const inStatus = (service: string, sighting: Sighting): Clue => ({
  command: 'status',
  why: 'See every service at once. Look past the degraded ones to what they depend on.',
  hint: 'Several services may be failing, but not all for a reason of their own. Ask each how it is.',
  sources: ['http', errorLog(service)],
  ...sighting,
});

export const inLog = (service: string, sighting: Sighting): Clue => ({
  command: `tail -n 8 ${errorLog(service)}`,
  why: `Read what ${service} itself says.`,
  hint: `What does ${service} write in its log?`,
  sources: [errorLog(service), 'http'],
  ...sighting,
});

export const inSettings = (service: string, sighting: Sighting): Clue => ({
  command: `config ${service}`,
  why: `See what ${service} has been told to do.`,
  hint: `${service} may be doing just what it was told. Read its settings.`,
  sources: [settingsPath(service)],
  ...sighting,
});

/** The command that calls one of a service's routes for operators. */
export const post = (world: World, service: string, path: string): string =>
  `curl -s -X POST 'localhost:${world.fleet.services.get(service)?.port}${path}'`;

/** A service with those that call it, apart from the front door. Restarting one of them is a fair guess. */
export const withCallers = (world: World, service: string): string[] => [
  service,
  ...callersOf(world, service).filter((caller) => caller !== 'loadbalancer'),
];

export const passesItsCheck = (service: string): Repair => ({
  goal: 'The service that was at fault passes its health check',
  isDone: (world) => isWell(world, service),
  shortfall: () => `${service} does not`,
});
