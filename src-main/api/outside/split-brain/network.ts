// The network as the protocol draws it, read from the world.
import { connect } from '#engine/world/network/connect.ts';
import type { Link } from '#engine/world/network/links.ts';
import { hostNamed, type World } from '#engine/world/world.ts';
import type { Frame, LinkHealth } from '#shared/panels.ts';
import type { Edge, Node } from '#shared/protocols/split-brain.ts';
import type { Mission } from './tasks.ts';

export const TUNNEL = 'oob_tunnel';
const MAIN_LINK = 'fibre0';
const SSH_PORT = 22;

export interface NetworkView {
  isConnected: boolean;
  hasTunnel: boolean;
  nodes: Node[];
  edges: Edge[];
}

export const percent = (share: number): number => Math.round(share * 1000) / 10;

const datacenterOf = (host: string): string => host.slice(0, host.indexOf('_'));

export const joinsDatacenters = ({ ends: [from, to] }: Link): boolean =>
  datacenterOf(from.host) !== datacenterOf(to.host);

/** The links that a task's map has. The tunnel is no edge. */
export function linksOf({ network }: World, { showsDc3 }: Mission): Link[] {
  return (network?.links ?? []).filter(({ name, ends: [{ device }] }) => {
    return device !== TUNNEL && !(showsDc3 ? device.startsWith('backup') : name.includes('dc3'));
  });
}

function edgeOf(link: Link, health: LinkHealth, path: readonly Link[]): Edge {
  const isDetour = path.includes(link) && joinsDatacenters(link) && health.device !== MAIN_LINK;
  const statuses = { down: 'severed', congested: 'congested', up: isDetour ? 'bypass' : 'healthy' } as const;
  return {
    edge_id: link.name,
    source: health.from,
    target: health.to,
    status: statuses[health.status],
    latency_ms: health.latencyMs,
    bandwidth_used: health.used,
    bandwidth_capacity: health.capacity,
  };
}

function nodeStatus(frame: Frame, name: string, isConnected: boolean): Node['status'] {
  const statuses = frame.services.filter(({ host }) => host === name).map(({ status }) => status);
  if (statuses.length > 0 && statuses.every((status) => status === 'down')) return 'offline';
  if (datacenterOf(name) === 'dc2' && !isConnected) return 'partitioned';
  return statuses.every((status) => status === 'healthy') ? 'online' : 'degraded';
}

/** None, if no connection can be made. */
function linksBetween(world: World, from: string, to: string): Link[] {
  const connection = connect(world, hostNamed(world, from), hostNamed(world, to).address, SSH_PORT, 0);
  return typeof connection === 'string' ? [] : connection.hops.map(({ link }) => link);
}

export function networkView(world: World, frame: Frame, mission: Mission): NetworkView {
  // The way back has routes of its own, and may take another link.
  const path = [
    ...linksBetween(world, 'dc1_server_a', 'dc2_server_a'),
    ...linksBetween(world, 'dc2_server_a', 'dc1_server_a'),
  ];
  const isConnected = path.length > 0;
  const edges = linksOf(world, mission).flatMap((link) => {
    const [{ host, device }] = link.ends;
    const health = frame.links.find((each) => each.from === host && each.device === device);
    return health ? edgeOf(link, health, path) : [];
  });
  const nodes = frame.hosts.flatMap(({ name, cpu }): Node[] => {
    const own = edges.filter(({ source, target }) => source === name || target === name);
    if (own.length === 0) return [];
    const [datacenter = '', kind = ''] = name.split('_');
    return [
      {
        node_id: name,
        datacenter,
        node_type: kind,
        status: nodeStatus(frame, name, isConnected),
        cpu_usage: percent(cpu),
        bandwidth_used: Math.max(...own.map((edge) => edge.bandwidth_used)),
        bandwidth_capacity: Math.max(...own.map((edge) => edge.bandwidth_capacity)),
      },
    ];
  });
  const hasTunnel = frame.links.some(({ device, status }) => device === TUNNEL && status !== 'down');
  return { isConnected, hasTunnel, nodes, edges };
}
