import { fullness } from '#engine/faults/three-dc/retry-pileup.ts';
import type { Action, Actor, Delegation, Observation, Result } from '#shared/protocols/split-brain.ts';
import type { OutsideEpisode } from '../episode.ts';
import { commandLine, delegatedText, mayUse } from './actions.ts';
import { hdfsOf, isAuthOnline, ledgerOf } from './data.ts';
import { unsolvedHealth } from './health.ts';
import { linksOf, networkView, percent } from './network.ts';
import type { Mission } from './tasks.ts';

const KEPT_EVENTS = 20;
const KEPT_DELEGATIONS = 5;

function headlineOf({ action_type }: Action, isAllowed: boolean, status: number): string {
  if (!isAllowed) return `INVALID: ${action_type} is another actor's action.`;
  return status === 0 ? `${action_type} done.` : `ERROR: ${action_type} failed.`;
}

/** An episode as a Split-Brain client sees it. */
export class SplitBrainRun {
  readonly episode: OutsideEpisode;
  readonly #mission: Mission;
  readonly #events: string[];
  readonly #delegations: Delegation[] = [];
  #hasVerified = false;
  #observation: Observation;
  #message = '';

  constructor(episode: OutsideEpisode, mission: Mission) {
    this.episode = episode;
    this.#mission = mission;
    this.#events = episode.frame.alerts.map(({ summary }) => summary);
    this.#observation = this.#observe();
  }

  get observation(): Observation {
    return this.#observation;
  }

  /** What the latest step printed. */
  get message(): string {
    return this.#message;
  }

  /** `author` is for the history, where it was not the client that chose the action. */
  step(action: Action, author?: string): Result {
    const { episode, observation: seen } = this;
    const { action_type: type } = action;
    const links = linksOf(episode.inside.world, this.#mission);
    const { output, status, gain } = episode.step(commandLine(action, { seen, links }), author);
    const step = episode.commands.length;
    const from = seen.current_actor;
    const isAllowed = mayUse(from, type);
    if (isAllowed && type === 'verify_routing') this.#hasVerified = status === 0;
    if (this.#actor !== from) this.#delegations.push({ step, from, to: this.#actor, message: delegatedText(action) });
    const headline = headlineOf(action, isAllowed, status);
    this.#events.push(`[Step ${step}] ${headline}`);
    this.#message = `${headline}\n${output}`.trimEnd();
    this.#observation = this.#observe();
    return {
      observation: this.#observation,
      reward: gain,
      done: episode.scorecard !== null,
      info: {
        message: this.#message,
        step,
        current_actor: this.#actor,
        delegation_log: this.#delegations.slice(-KEPT_DELEGATIONS),
      },
    };
  }

  get #actor(): Actor {
    const { floor } = this.episode;
    return floor === 'solo' ? 'orchestrator' : floor;
  }

  #observe(): Observation {
    const { inside, scorecard, commands, briefing, frame } = this.episode;
    const { world } = inside;
    const { isConnected, hasTunnel, nodes, edges } = networkView(world, frame, this.#mission);
    const isSolved = scorecard?.outcome === 'solved';
    // The hold sends customers over the route, which is a better test than a ping.
    const isVerified = isConnected && (this.#hasVerified || isSolved);
    const unverified = isConnected ? 'degraded' : 'partitioned';
    const seen: Omit<Observation, 'global_health'> = {
      current_actor: this.#actor,
      step: commands.length,
      max_steps: briefing.maxSteps,
      network_status: isVerified ? 'healthy' : unverified,
      dc1_dc2_connected: isConnected,
      routing_verified: isVerified,
      oob_tunnel_active: hasTunnel,
      network_nodes: nodes,
      network_edges: edges,
      hdfs: hdfsOf(world, frame),
      newsql: ledgerOf(world, isConnected),
      recent_events: this.#events.slice(-KEPT_EVENTS),
      delegation_context: this.#delegations.at(-1)?.message ?? null,
      auth_status: isAuthOnline(frame) ? 'online' : 'offline',
      redis_cache_usage: percent(Math.min(1, fullness(world))),
    };
    return { global_health: isSolved ? 1 : unsolvedHealth(this.#mission, seen, world), ...seen };
  }
}
