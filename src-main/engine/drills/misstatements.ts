import { nearest } from '../errors.ts';
import { FAULT_KINDS } from '../faults/index.ts';
import { hostNamed, type World } from '../world/world.ts';

function* unknownModel({ fleet: { like } }: World): Generator<string> {
  const models = new Set([...FAULT_KINDS.values()].flatMap((kind) => kind.fleet));
  if (like !== undefined && !models.has(like))
    yield `like: there are no faults for a fleet "${like}"; the nearest are ${nearest(like, models).join(', ')}`;
}

/** A service takes its port from its own settings. The fleet file only says where to look for it. */
function* wrongPorts(world: World): Generator<string> {
  for (const [name, spec] of world.fleet.services) {
    if (spec.port === undefined) continue;
    const { listeners, processes } = hostNamed(world, spec.host);
    const own = listeners.filter(({ pid }) => processes.get(pid)?.unit === spec.unit).map(({ port }) => port);
    if (own.includes(spec.port)) continue;
    const holder = processes.get(listeners.find(({ port }) => port === spec.port)?.pid ?? 0);
    const there = holder ? `is taken by ${holder.name}` : 'is not in use';
    yield `services.${name}.port: port ${spec.port} on ${spec.host} ${there}, and ${name} listens on ${own.join(', ') || 'none'}`;
  }
}

/** What a fleet's file says that is not so in `world`, where it has booted. */
export const misstatementsIn = (world: World): string[] => [...unknownModel(world), ...wrongPorts(world)];
