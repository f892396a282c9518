import { Dice } from '#engine/world/chance.ts';
import type { AlgorithmName } from '#shared/training.ts';
import type { Agent, AgentKind } from '../agent.ts';
import { ALGORITHMS } from './algorithms.ts';
import { RESOLVE } from './catalogue.ts';
import { Interpreter } from './interpreter.ts';
import { indexOfLargest, type Situation } from './learning/task.ts';
import { findPolicy } from './policy.ts';

/** An action, by its index among those allowed, and what spoke for it. */
type Choose = (situation: Situation) => { index: number; grounds: string };

function catalogueAgent(choose: Choose): Agent {
  const interpreter = new Interpreter();
  return {
    act(observation) {
      const situation = interpreter.situationOf(observation);
      if (!situation) return null;
      const { index, grounds } = choose(situation);
      const { command, reasoning } = interpreter.take(situation.allowed[index] ?? -1);
      // A specialist cannot resolve. It gives the floor back instead.
      if (command === RESOLVE && observation.seat !== observation.briefing.seats[0]) return null;
      return { command, reasoning: `${reasoning} (${grounds}).` };
    },
  };
}

const random: AgentKind = {
  name: 'random',
  description: "Picks blindly among the learners' actions",
  hire({ seed }) {
    const dice = new Dice(seed, 'random');
    return catalogueAgent(({ allowed }) => ({
      index: dice.between(0, allowed.length - 1),
      grounds: `drawn from ${allowed.length} actions`,
    }));
  },
};

function learner(name: AlgorithmName, description: string): AgentKind {
  const { rate, rates } = ALGORITHMS[name];
  return {
    name,
    description,
    hire({ variant = name, folders }) {
      const { network } = findPolicy(name, variant, folders);
      return catalogueAgent((situation) => {
        const ratings = rate(network.forward(situation));
        const grounds = `${rates} ${Math.max(...ratings).toFixed(2)}, the best of ${ratings.length} actions`;
        return { index: indexOfLargest(ratings), grounds };
      });
    },
  };
}

export const LEARNERS: readonly AgentKind[] = [
  random,
  learner('qlearning', 'Takes the action that it has learned to value most'),
  learner('ppo', 'Follows a policy trained by proximal policy optimisation'),
  learner('a2c', 'Follows a policy trained by advantage actor-critic'),
];
