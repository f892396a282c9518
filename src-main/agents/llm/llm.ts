import { UserError } from '#engine/errors.ts';
import type { Message, Reply } from '#shared/inference.ts';
import { EndpointError } from '../../inference/failures.ts';
import { BudgetSpent, type Model } from '../../inference/session.ts';
import { type Action, type Agent, type AgentKind, Forfeit, type Observation, Setback } from '../agent.ts';
import { ContextWindow } from './context-window.ts';
import { Dialogue, sizeOf } from './dialogue.ts';
import { HOW_TO_ACT, type Manner } from './prompt.ts';
import { previewOf, readReply } from './reading.ts';

const REPLIES_FOR_A_STEP = 4;
const OVERFLOWS_FOR_A_REPLY = 4;

class LlmAgent implements Agent {
  readonly #model: Model;
  readonly #window: ContextWindow;
  readonly #dialogue = new Dialogue();
  #manner: Manner;

  constructor(model: Model) {
    this.#model = model;
    this.#window = new ContextWindow(model.options);
    this.#manner = model.options.tools === 'text' ? 'text' : 'tool';
  }

  async act(observation: Observation, signal?: AbortSignal): Promise<Action> {
    // Bad replies are shown only until the step is decided: servers refuse a history with broken calls in it.
    const corrections: Message[] = [];
    for (let count = 1; ; count++) {
      const reply = await this.#ask(observation, corrections, signal);
      signal?.throwIfAborted();
      const reading = readReply(reply);
      if ('action' in reading) {
        this.#dialogue.add(observation, reading.action, reading.remark);
        return reading.action;
      }
      const said = previewOf(reply);
      if (count === REPLIES_FOR_A_STEP)
        throw new Forfeit(`The model gave no usable action in ${count} replies. ${reading.problem} It said: "${said}"`);
      // A server drops the tools without a word if the model's template has no place for them.
      const how = HOW_TO_ACT[count > 1 && reply.toolCalls.length === 0 ? 'text' : this.#manner];
      corrections.push(
        { role: 'assistant', content: said },
        { role: 'user', content: `Nothing was run. ${reading.problem} ${how}` },
      );
    }
  }

  recall(observation: Observation, action: Action): void {
    this.#dialogue.add(observation, action);
  }

  async #ask(observation: Observation, corrections: readonly Message[], signal?: AbortSignal): Promise<Reply> {
    const step = observation.briefing.maxSteps - observation.stepsLeft + 1;
    for (let overflows = 0; ; ) {
      const room = this.#window.roomChars - JSON.stringify(corrections).length;
      const { messages, tools } = this.#dialogue.prompt(observation, this.#manner, room);
      const prompt = { messages: [...messages, ...corrections], tools };
      const options = { ...this.#window.limits, tools: tools.length > 0 ? this.#model.options.tools : 'text' };
      try {
        const reply = await this.#model.ask({ ...prompt, step, options }, signal);
        this.#window.counted(sizeOf(prompt), reply.usage);
        return reply;
      } catch (error) {
        if (error instanceof BudgetSpent) throw new Forfeit(error.message);
        if (!(error instanceof EndpointError)) throw error;
        if (error.kind === 'no-tools' && this.#manner === 'tool') this.#manner = 'text';
        else if (error.kind === 'overflow' && overflows++ < OVERFLOWS_FOR_A_REPLY)
          this.#window.overflowed(sizeOf(prompt), error.hints.contextTokens);
        else throw new Setback(`The endpoint failed, so this run does not count: ${error.message}`);
      }
    }
  }
}

export const llm: AgentKind = {
  name: 'llm',
  description: 'A language model on your endpoint; llm:MODEL names the model',
  hire({ variant, model }) {
    if (!model) throw new UserError('A language model cannot play here.');
    return new LlmAgent(model(variant));
  },
};
