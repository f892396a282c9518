import { describe, expect, it } from 'vitest';
import { Dice } from '#engine/world/chance.ts';
import { a2c, actorCriticLoss, clippedRatio, policyGradient, ppo } from './actor-critic.ts';
import { lambdaReturns } from './algorithm.ts';
import { Network, weightCount } from './network.ts';
import { qlearning, squaredError } from './qlearning.ts';
import { indexOfLargest, playThrough, sumOf } from './task.ts';

describe('backpropagation agrees with finite differences', () => {
  const shape = { features: 4, hidden: 6, actions: 5 };
  const weights = { entropy: 0.3, critic: 0.7 };
  const situation = { features: Float32Array.of(1, 0, -0.5, 2), allowed: [0, 2, 3] };
  const sample = { ...situation, chosen: 1, advantage: 1.3, target: 0.4 };
  const withPpo = (probability) => (pass) =>
    actorCriticLoss(clippedRatio(0.2), weights)(pass, { ...sample, probability });

  it.each([
    ['a2c', (pass) => actorCriticLoss(policyGradient, weights)(pass, sample)],
    ['ppo, unclipped', withPpo(0.99)],
    ['ppo, clipped', withPpo(0.001)],
    ['qlearning', (pass) => squaredError(pass, 1, 0.4)],
  ])('for %s', (_, lossOf) => {
    const dice = new Dice(3, 'weights');
    const network = new Network(
      shape,
      Float64Array.from({ length: weightCount(shape) }, () => dice.fraction() - 0.4),
    );
    const gradient = new Float64Array(network.weights.length);
    const pass = network.forward(situation);
    network.backward(pass, lossOf(pass), gradient);
    const lossAt = (index, shift) =>
      lossOf(new Network(shape, network.weights.with(index, network.weights[index] + shift)).forward(situation)).loss;
    for (const [index, slope] of gradient.entries())
      expect(slope).toBeCloseTo((lossAt(index, 1e-6) - lossAt(index, -1e-6)) / 2e-6, 6);
    expect(gradient.filter((slope) => slope !== 0).length).toBeGreaterThan(20);
  });
});

it('mixes what followed with what was expected', () => {
  const moves = [{ reward: 1 }, { reward: 2 }];
  expect(lambdaReturns(moves, [9, 4], 0.5, 1)).toEqual([2, 2]);
  expect(lambdaReturns(moves, [9, 4], 0.5, 0)).toEqual([3, 2]);
});

/** Three doors in a row, each opened by the key that a sign shows. Action 2 leaves with 0.1; action 3 would pay 5, but is masked. */
function corridor(dice) {
  let door = 0;
  let sign = dice.between(0, 1);
  return {
    get situation() {
      const features = Float32Array.of(door === 0, door === 1, door === 2, sign === 0, sign === 1);
      return door < 3 ? { features, allowed: [0, 1, 2] } : undefined;
    },
    take(action) {
      const reward = [0, 0, 0.1, 5][action] + Number(action === sign && door === 2);
      door = action === sign ? door + 1 : 3;
      sign = dice.between(0, 1);
      return reward;
    },
  };
}

const common = { episodesPerRound: 16, learningRate: [0.01, 0.002], discount: 0.9 };
const actor = { ...common, lambda: 0.8, entropy: [1, 0], critic: 1 };
const replay = { batchSize: 16, replays: 4, memory: 2000, targetRate: 0.5, gap: 0.3 };

describe.each([
  ['ppo', ppo({ ...actor, epochs: 3, batchSize: 32, clip: 0.2 })],
  ['a2c', a2c(actor)],
  ['qlearning', qlearning({ ...common, ...replay, temperature: [0.2, 0.05], epsilon: [0.5, 0.1] })],
])('%s', (_, algorithm) => {
  function train(seed, rounds) {
    const dice = new Dice(seed, 'corridor');
    const network = Network.untrained({ features: 5, hidden: 16, actions: 4 }, dice);
    const learn = algorithm.teach(network, dice);
    const rate = (situation) => algorithm.rate(network.forward(situation));
    const play = (choose) => playThrough(corridor(dice), (situation) => situation.allowed[choose(rate(situation))]);
    for (let round = 0; round < rounds; round++) {
      const explore = (ratings) => algorithm.explore(ratings, round / rounds, dice);
      learn(
        Array.from({ length: algorithm.episodesPerRound }, () => play(explore)),
        round / rounds,
      );
    }
    return { network, rate, best: () => play(indexOfLargest) };
  }

  it.each([1, 2, 3])('passes up the quick reward for the best one, from seed %i', (seed) => {
    const { best, rate } = train(seed, 150);
    const episodes = Array.from({ length: 30 }, best);
    expect(new Set(episodes.map((moves) => sumOf(moves.map(({ reward }) => reward))))).toEqual(new Set([1]));
    const first = Math.max(...rate(episodes[0][0]));
    expect(first).toBeCloseTo(algorithm.rates === 'value' ? 0.9 * 0.9 : 1, 1);
  });

  it('learns the same from the same seed', () => {
    expect(train(1, 5).network.weights).toEqual(train(1, 5).network.weights);
    expect(train(2, 5).network.weights).not.toEqual(train(1, 5).network.weights);
  });
});
