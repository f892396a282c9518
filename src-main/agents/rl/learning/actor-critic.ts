import { Adam, type Loss } from './adam.ts';
import { type Algorithm, drawFrom, lambdaReturns, type Schedule, scheduled, softmax } from './algorithm.ts';
import type { Network, Outputs } from './network.ts';
import { meanOf, type Situation, shuffled, sumOf, type Trajectory } from './task.ts';

export interface A2cSettings {
  episodesPerRound: number;
  learningRate: Schedule;
  discount: number;
  lambda: number;
  /** The weight of the reward for staying undecided. */
  entropy: Schedule;
  /** The weight of the critic's error. */
  critic: number;
}

export interface PpoSettings extends A2cSettings {
  epochs: number;
  batchSize: number;
  /** How far one round may move an action's probability, as a share of it. */
  clip: number;
}

export interface Sample extends Situation {
  /** The action's index among those allowed. */
  chosen: number;
  /** Its probability when it was taken. */
  probability: number;
  advantage: number;
  /** What the critic should have said. */
  target: number;
}

/** What the actor maximises, given the chosen action's probability now, and its slope by that probability's log. */
type Objective = (probability: number, sample: Sample) => { gain: number; slope: number };

const TINY = 1e-12;

export const policyGradient: Objective = (probability, { advantage }) => ({
  gain: advantage * Math.log(probability + TINY),
  slope: advantage,
});

export function clippedRatio(clip: number): Objective {
  return (probability, { advantage, probability: before }) => {
    const ratio = probability / before;
    const free = ratio * advantage;
    const clipped = Math.min(Math.max(ratio, 1 - clip), 1 + clip) * advantage;
    return free <= clipped ? { gain: free, slope: free } : { gain: clipped, slope: 0 };
  };
}

export function actorCriticLoss(objective: Objective, weights: { entropy: number; critic: number }) {
  return ({ scores, value }: Outputs, sample: Sample): Loss => {
    const probabilities = softmax(scores);
    const surprises = probabilities.map((each) => -Math.log(each + TINY));
    const entropy = sumOf(probabilities.map((each, index) => each * (surprises[index] ?? 0)));
    const { gain, slope } = objective(probabilities[sample.chosen] ?? 0, sample);
    const error = value - sample.target;
    const slopeOf = (probability: number, index: number): number =>
      slope * (probability - Number(index === sample.chosen)) +
      weights.entropy * probability * (entropy - (surprises[index] ?? 0));
    return {
      loss: -gain - weights.entropy * entropy + (weights.critic * error * error) / 2,
      scores: probabilities.map(slopeOf),
      value: weights.critic * error,
    };
  };
}

/** Generalised advantage estimation (Schulman et al., 2016), standardised over the round. */
function samplesOf(network: Network, round: readonly Trajectory[], { discount, lambda }: A2cSettings): Sample[] {
  const samples = round.flatMap((moves) => {
    const passes = moves.map((move) => network.forward(move));
    const values = passes.map((pass) => pass.value);
    const targets = lambdaReturns(moves, values, discount, lambda);
    return moves.map(({ features, allowed, action }, step): Sample => {
      const chosen = allowed.indexOf(action);
      const probability = softmax(passes[step]?.scores ?? [])[chosen] ?? 1;
      const target = targets[step] ?? 0;
      return { features, allowed, chosen, probability, target, advantage: target - (values[step] ?? 0) };
    });
  });
  const mean = meanOf(samples.map(({ advantage }) => advantage));
  const spread = Math.sqrt(meanOf(samples.map(({ advantage }) => (advantage - mean) ** 2))) + TINY;
  return samples.map((sample) => ({ ...sample, advantage: (sample.advantage - mean) / spread }));
}

const ACTING: Pick<Algorithm, 'rates' | 'rate' | 'explore'> = {
  rates: 'probability',
  rate: ({ scores }) => softmax(scores),
  explore: (probabilities, _done, dice) => drawFrom(probabilities, dice),
};

/** Advantage actor-critic (Mnih et al., 2016): one step for each round. */
export function a2c(settings: A2cSettings): Algorithm {
  const { episodesPerRound, learningRate, entropy, critic } = settings;
  return {
    ...ACTING,
    episodesPerRound,
    teach(network) {
      const adam = new Adam(network);
      return (round, done) => {
        const lossOf = actorCriticLoss(policyGradient, { entropy: scheduled(entropy, done), critic });
        adam.descend(samplesOf(network, round, settings), lossOf, scheduled(learningRate, done));
      };
    },
  };
}

/** Proximal policy optimisation (Schulman et al., 2017): many steps for each round, kept near the policy that played it. */
export function ppo(settings: PpoSettings): Algorithm {
  const { episodesPerRound, learningRate, entropy, critic, epochs, batchSize, clip } = settings;
  return {
    ...ACTING,
    episodesPerRound,
    teach(network, dice) {
      const adam = new Adam(network);
      return (round, done) => {
        const lossOf = actorCriticLoss(clippedRatio(clip), { entropy: scheduled(entropy, done), critic });
        const samples = samplesOf(network, round, settings);
        const evenSize = Math.ceil(samples.length / Math.ceil(samples.length / batchSize));
        for (let epoch = 0; epoch < epochs; epoch++) {
          const order = shuffled(samples, dice);
          for (let start = 0; start < order.length; start += evenSize)
            adam.descend(order.slice(start, start + evenSize), lossOf, scheduled(learningRate, done));
        }
      };
    },
  };
}
