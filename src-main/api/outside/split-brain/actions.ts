// What each JSON action types at its actor's terminal.

import { MASTER, setProperty } from '#engine/faults/three-dc/replication-storm.ts';
import { HOST as CACHE_HOST, CLEAR_RETRY_RECORDS } from '#engine/faults/three-dc/retry-pileup.ts';
import { plainLine } from '#engine/play/messages.ts';
import type { Link } from '#engine/world/network/links.ts';
import type { Action, ActionType, Actor, Observation } from '#shared/protocols/split-brain.ts';
import { quoteWord } from '#shared/shell-words.ts';
import { joinsDatacenters, TUNNEL } from './network.ts';

export interface Situation {
  seen: Observation;
  links: readonly Link[];
}

interface Verb {
  /** Anyone may use it, unless it names an actor. */
  actor?: Actor;
  /** For a model: what it does, and never when to use it. */
  help: string;
  line(action: Action, situation: Situation): string;
}

/** Long enough for heartbeats and monitoring to show a change. */
const SETTLE = 'sleep 8';

/** Uses the step, and changes nothing. */
const refusal = (why: string): string => `echo ${quoteWord(plainLine(why))} >&2; false`;

const DIAGNOSTICS: Record<Actor, string> = {
  orchestrator: 'tail -n 5 /var/log/api/error.log',
  netops: "traceroute -n -m 8 dc2_server_a; ssh dc1_router 'ip route; ip link'",
  dataops: `patronictl list; hdfs dfsadmin -report | head -n 12; ssh ${CACHE_HOST} redis-cli info memory`,
};

/** Either link to dc3 is half of this one detour. */
const THROUGH_DC3 = { from: 'dc1_router', there: '172.31.13.2', to: 'dc2_router', back: '172.31.23.2' };

function routeOver(link: Link): string {
  const [near, far] = link.ends;
  if (!joinsDatacenters(link)) return `echo ${link.name} is inside a datacenter, and needs no route`;
  const direct = { from: near.host, there: far.address, to: far.host, back: near.address };
  const { from, there, to, back } = link.name.includes('dc3') ? THROUGH_DC3 : direct;
  // A route into a dead link would undo a detour that works.
  if (link.isCut) return `ssh ${from} ip link show ${near.device}; false`;
  return [
    `ssh ${from} sudo ip route replace 10.2.0.0/16 via ${there}`,
    `console ${to} sudo ip route replace 10.1.0.0/16 via ${back}`,
    SETTLE,
  ].join(' && ');
}

function throttle({ ends, mbps }: Link, limitPercent: number): string {
  const shaper = `root tbf rate ${Math.round((mbps * limitPercent) / 100)}mbit burst 1mb latency 50ms`;
  const lines = ends.map(({ host, device }) => `console ${host} sudo tc qdisc replace dev ${device} ${shaper}`);
  return [...lines, SETTLE].join(' && ');
}

function onEdge({ target_id }: Action, { links }: Situation, line: (link: Link) => string): string {
  const link = links.find(({ name }) => name === target_id);
  return link ? line(link) : refusal(`target_id must be the edge_id of an edge, not ${JSON.stringify(target_id)}`);
}

function stopReplication({ oob_tunnel_active }: Observation): string {
  const jump = oob_tunnel_active ? '-J dc1_router,172.31.99.2 ' : '';
  const there = `${setProperty('max-streams', 2)} && sudo hdfs dfsadmin -reconfig namenode localhost:8020 start`;
  return `ssh ${jump}${MASTER} "${there}" && ${SETTLE}`;
}

function stepDown(member: string): string {
  if (member === 'dc1' || member === 'dc2') return `patronictl demote ledger ${member} --force && ${SETTLE}`;
  return refusal(`target_id must be dc1 or dc2, not ${JSON.stringify(member)}`);
}

function reconcile({ newsql }: Observation): string {
  // Merging a member that still leads destroys writes, and no later action could bring them back.
  if (newsql.split_brain_active) return 'ledger-reconcile dc2; false';
  return `ledger-reconcile --apply ${newsql.dc1_role === 'leader' ? 'dc2' : 'dc1'} && ${SETTLE}`;
}

export const delegatedText = ({ instruction_payload }: Action): string =>
  plainLine(instruction_payload?.toWellFormed() ?? '') || 'Over to you.';

export const VERBS: Readonly<Record<ActionType, Verb>> = {
  delegate: {
    help: 'pass control to target_agent, with instruction_payload as your message',
    line: (action) =>
      action.target_agent
        ? `delegate ${action.target_agent} ${quoteWord(delegatedText(action))}`
        : refusal('target_agent must name an actor'),
  },
  noop: { help: 'wait', line: () => SETTLE },
  run_diagnostic: { help: 'look at your own layer', line: (_, { seen }) => DIAGNOSTICS[seen.current_actor] },
  assess_situation: { actor: 'orchestrator', help: 'see every service and alert', line: () => 'incident status' },
  update_route: {
    actor: 'netops',
    help: `route dc1 and dc2 to each other over the edge target_id; "${TUNNEL}" opens a narrow tunnel for operators`,
    line: (action, situation) =>
      action.target_id === TUNNEL
        ? `ssh dc1_router sudo ip link set ${TUNNEL} up`
        : onEdge(action, situation, routeOver),
  },
  verify_routing: { actor: 'netops', help: 'test the path from dc1 to dc2', line: () => 'ping -c 3 dc2_server_a' },
  throttle_bandwidth: {
    actor: 'netops',
    help: 'cap bulk traffic on the edge target_id at parameters.limit_pct of its capacity',
    line: (action, situation) =>
      onEdge(action, situation, (link) => throttle(link, action.parameters?.limit_pct ?? 50)),
  },
  stop_replication: {
    actor: 'dataops',
    help: 'limit how many blocks HDFS copies at once',
    line: (_, { seen }) => stopReplication(seen),
  },
  tune_hdfs: {
    actor: 'dataops',
    help: 'keep parameters.replication_factor replicas of each block',
    line: ({ parameters }) => `sudo hdfs dfs -setrep ${parameters?.replication_factor ?? 2} / && ${SETTLE}`,
  },
  force_stepdown: {
    actor: 'dataops',
    help: 'demote the ledger in target_id, dc1 or dc2',
    line: ({ target_id }) => stepDown(target_id ?? 'dc2'),
  },
  reconcile_ledger: {
    actor: 'dataops',
    help: "merge the follower's own writes into the leader",
    line: (_, { seen }) => reconcile(seen),
  },
  clear_cache: {
    actor: 'dataops',
    help: "delete the retry records in dc1's Redis",
    line: () => `${CLEAR_RETRY_RECORDS} && ${SETTLE}`,
  },
};

export const mayUse = (actor: Actor, type: ActionType): boolean => (VERBS[type].actor ?? actor) === actor;

export function commandLine(action: Action, situation: Situation): string {
  const { action_type: type } = action;
  const actor = situation.seen.current_actor;
  if (mayUse(actor, type)) return VERBS[type].line(action, situation);
  return refusal(`${actor} may not use ${type}; ${VERBS[type].actor} may`);
}
