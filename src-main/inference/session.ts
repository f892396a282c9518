import { UserError } from '#engine/errors.ts';
import { type Call, type ModelOptions, type Prompt, type Reply, totalOf } from '#shared/inference.ts';
import { Client } from './client.ts';
import { EndpointError } from './failures.ts';
import type { Inference } from './inference.ts';
import { modelFor } from './settings.ts';

export class BudgetSpent extends UserError {}

export interface Request extends Prompt {
  step: number | null;
  /** Where this call differs from the model's own. */
  options?: Partial<ModelOptions>;
}

/** A model, as one seat has it. It tells nothing of the drill, not even its own name. */
export interface Model {
  readonly options: ModelOptions;
  /** The call is in the trace before it returns or throws. Throws `EndpointError` or `BudgetSpent`. */
  ask(request: Request, signal?: AbortSignal): Promise<Reply>;
}

/** The episode that calls are made for. */
export interface Ledger {
  episode: string;
  drill: string;
  /** By earlier calls, if it was resumed. */
  spentTokens: number;
  record(call: Call): void;
}

/** The models of one episode. They share its token budget and its trace. */
export class Session {
  readonly #inference: Inference;
  #ledger: Ledger | undefined;

  constructor(inference: Inference) {
    this.#inference = inference;
  }

  /** Agents are hired before their episode exists, so this may come after `model`. */
  open(ledger: Ledger): this {
    this.#ledger = { ...ledger };
    return this;
  }

  /** Throws `UserError` if there is no endpoint or no model. Nothing is contacted yet. */
  model(role: string, named?: string): Model {
    const settings = this.#inference.settings();
    const usual = named || modelFor(settings, role);
    const client = new Client(settings, this.#inference);
    const ask: Model['ask'] = async ({ step, messages, tools, options: changes }, signal) => {
      const ledger = this.#ledger;
      if (!ledger) throw new Error('a model was asked outside an episode');
      const options = { ...settings.options, ...changes };
      if (ledger.spentTokens >= options.tokenBudget)
        throw new BudgetSpent(`The episode's budget of ${options.tokenBudget} tokens is spent.`);
      const model = named ? usual : modelFor(settings, role, ledger.drill);
      const { call, result } = await client.complete(
        { model, messages, tools, options },
        {
          signal,
          tell: (progress) => this.#inference.emit('activity', { episode: ledger.episode, role, step, progress }),
        },
      );
      try {
        ledger.record({ role, step, ...call });
      } finally {
        this.#inference.emit('called', { episode: ledger.episode, role });
      }
      if (result instanceof EndpointError) throw result;
      ledger.spentTokens += totalOf(result.usage);
      return result;
    };
    return { options: settings.options, ask };
  }
}
