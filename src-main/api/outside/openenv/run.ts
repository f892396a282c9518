import { mendingOf } from '#engine/drills/solution.ts';
import { CAUSES } from '#shared/causes.ts';
import type { Alert } from '#shared/panels.ts';
import { type Observation, PHASES, type Phase, type Result, type State } from '#shared/protocols/openenv.ts';
import type { OutsideEpisode, Taken } from '../episode.ts';
import { narrationOf, promptFor } from '../narration.ts';
import { serviceHealth } from './health.ts';

const HIGHEST_LEVEL = 5;

export const NO_STATE: State = {
  episode_id: null,
  step_count: 0,
  scenario_id: '',
  task_id: '',
  difficulty: 0,
  root_cause_service: '',
  root_cause_description: '',
  correct_fix: '',
  is_resolved: false,
  cumulative_reward: 0,
  steps_taken: 0,
  cascade_triggered: false,
  cascade_resolved: false,
  primary_fix_applied: false,
  judge_persona: 'junior',
  tier: 1,
  curriculum_stats: {},
  current_phase: 'triage',
  phases_visited: [],
  investigated_services: [],
  fixes_attempted: [],
};

export interface RunTerms {
  episodeId: string;
  /** As the client asked for it, but with `auto` replaced by the tier that was drawn. */
  task: string;
  reward: 'shaped' | 'final';
  maxOutput: number;
  reveals: boolean;
  curriculum(): State['curriculum_stats'];
}

const summaries = (alerts: readonly Alert[]): string => alerts.map(({ summary }) => summary).join('; ');

/** An episode as an OpenEnv client sees it. */
export class OpenEnvRun {
  readonly episode: OutsideEpisode;
  readonly #terms: RunTerms;
  readonly #phases: Phase[] = ['triage'];
  readonly #investigated = new Set<string>();
  readonly #fixes: string[] = [];
  #reward = 0;
  /** The start of the step that mended the first of several faults. */
  #mendedAt: number | undefined;
  /** The start of the step in which a waiting fault struck, or after which an alert began though the first was mended. */
  #cascadeAt: number | undefined;

  constructor(episode: OutsideEpisode, terms: RunTerms) {
    this.episode = episode;
    this.#terms = terms;
  }

  get opening(): Result {
    const { episode } = this;
    const page = episode.news.map((news) => (news.kind === 'notice' ? news.text : '')).join('');
    const observation = this.#observation({ output: page, status: 0 });
    observation.metadata.system_prompt = promptFor(episode);
    return { observation, reward: 0, done: false };
  }

  get state(): State {
    const { episode } = this;
    const { scorecard, commands, terms } = episode;
    const isResolved = scorecard?.outcome === 'solved';
    return {
      ...NO_STATE,
      ...(this.#showsAnswer && this.#answer()),
      episode_id: this.#terms.episodeId,
      step_count: commands.length,
      scenario_id: this.#scenarioId,
      task_id: this.#terms.task,
      difficulty: terms.drill.level / HIGHEST_LEVEL,
      is_resolved: isResolved,
      cumulative_reward: this.#reward,
      steps_taken: commands.length,
      cascade_triggered: this.#cascadeAt !== undefined,
      cascade_resolved: this.#cascadeAt !== undefined && isResolved,
      tier: terms.drill.level,
      curriculum_stats: this.#terms.curriculum(),
      current_phase: this.#phase,
      phases_visited: this.#phases,
      investigated_services: [...this.#investigated],
      fixes_attempted: this.#fixes,
    };
  }

  step(command: string): Result {
    const { episode } = this;
    const before = episode.observation?.at ?? 0;
    const taken = episode.step(command);
    this.#watchForCascade(before);
    this.#follow(command);
    return this.#result(taken);
  }

  /** Scores it as it stands. */
  resolve(): Result {
    return this.#result({ output: '', status: 0, gain: this.episode.finish() });
  }

  #result(taken: Omit<Taken, 'command'>): Result {
    const { episode } = this;
    const final = episode.scorecard ? episode.progress : 0;
    const reward = this.#terms.reward === 'shaped' ? taken.gain : final;
    this.#reward += reward;
    return { observation: this.#observation(taken), reward, done: episode.scorecard !== null };
  }

  get #showsAnswer(): boolean {
    return this.#terms.reveals || this.episode.scorecard !== null;
  }

  get #scenarioId(): string {
    return this.#showsAnswer ? this.episode.terms.drill.id : `incident_${this.episode.id}`;
  }

  get #phase(): Phase {
    return this.#phases.at(-1) ?? 'triage';
  }

  get #isRootMended(): boolean {
    const { scenario, world } = this.episode.inside;
    return scenario.faults[0]?.repair?.isDone(world, scenario.world.now) ?? false;
  }

  #watchForCascade(stepBegan: number): void {
    const { inside, frame } = this.episode;
    const { scenario, world } = inside;
    if (this.#cascadeAt !== undefined || scenario.faults.length < 2) return;
    if (this.#isRootMended) this.#mendedAt ??= stepBegan;
    const mendedAt = this.#mendedAt ?? Number.POSITIVE_INFINITY;
    if (world.pending.length < scenario.world.pending.length) this.#cascadeAt = stepBegan;
    else if (frame.alerts.some(({ since }) => since > mendedAt)) this.#cascadeAt = mendedAt;
  }

  /** The phase goes by what the client did and what monitoring shows, so it tells nothing of the cause. */
  #follow(command: string): void {
    const { inside, frame, scorecard } = this.episode;
    const hasChanged = Boolean(inside.conduct.steps.at(-1)?.changeCount);
    const words = new Set(command.split(/\W+/));
    if (hasChanged) this.#fixes.push(command);
    else for (const { name } of frame.services) if (words.has(name)) this.#investigated.add(name);
    const isCalm = scorecard?.outcome === 'solved' || frame.services.every(({ status }) => status === 'healthy');
    let phase: Phase = inside.conduct.sourcesRead.size > 0 ? 'investigation' : 'triage';
    if (this.#fixes.length > 0) phase = isCalm ? 'verification' : 'fix';
    if (PHASES.indexOf(phase) > PHASES.indexOf(this.#phase)) this.#phases.push(phase);
  }

  #answer(): Partial<State> {
    const { scenario } = this.episode.inside;
    const [root] = scenario.faults;
    if (!root) return {};
    return {
      root_cause_service: root.components[0],
      root_cause_description: `${CAUSES[root.causes[0]]}. ${root.chain.join(' ')}`,
      correct_fix: mendingOf(scenario)
        .map(({ command }) => command)
        .join('\n'),
      primary_fix_applied: this.#isRootMended,
    };
  }

  #observation({ output, status }: Pick<Taken, 'output' | 'status'>): Observation {
    const { episode } = this;
    const { briefing, scorecard, frame, commands, terms } = episode;
    const cascadeAt = this.#cascadeAt;
    const news = cascadeAt === undefined ? [] : frame.alerts.filter(({ since }) => since >= cascadeAt);
    const page = [`${briefing.title}.`, briefing.story, briefing.question, summaries(frame.alerts)];
    return {
      alert: scorecard ? '' : page.filter(Boolean).join(' '),
      scenario_id: this.#scenarioId,
      task_id: this.#terms.task,
      command_output: output.slice(0, this.#terms.maxOutput),
      service_health: serviceHealth(episode.inside.world, frame),
      step_number: commands.length,
      max_steps: briefing.maxSteps,
      phase: this.#phase,
      history: commands,
      feedback: scorecard?.verdict ?? `${Math.round(frame.errors * 100)}% of customers' requests fail.`,
      cascade_triggered: cascadeAt !== undefined,
      cascade_alert: summaries(news),
      metadata: {
        episode_id: this.#terms.episodeId,
        recorded_as: episode.id,
        text: narrationOf(episode),
        exit_code: status,
        ...(scorecard && {
          result: {
            drill: terms.drill.id,
            seed: terms.seed,
            outcome: scorecard.outcome,
            score: scorecard.score,
            end_reason: scorecard.endReason,
            truncated: scorecard.endReason.endsWith('-limit') && scorecard.outcome !== 'solved',
          },
        }),
      },
    };
  }
}
