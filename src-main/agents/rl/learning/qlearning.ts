import { Adam, type Loss } from './adam.ts';
import { type Algorithm, drawFrom, type Schedule, scheduled, softmax } from './algorithm.ts';
import { Network, type Outputs } from './network.ts';
import { indexOfLargest, meanOf, type Situation } from './task.ts';

export interface QSettings {
  episodesPerRound: number;
  learningRate: Schedule;
  discount: number;
  /** Actions whose values are about this close are tried about as often as each other. */
  temperature: Schedule;
  /** The share of moves that are drawn blindly. */
  epsilon: Schedule;
  batchSize: number;
  /** How many remembered moves are studied for each new one. */
  replays: number;
  /** How many moves are remembered. */
  memory: number;
  /** How far the target network moves towards the learning one in each round. */
  targetRate: number;
  /**
   * The share of its shortfall from the best action that an action is marked down by (Bellemare et al., 2016). A wasted
   * step costs so little that, without this, noise would often put it first.
   */
  gap: number;
}

interface Transition extends Situation {
  /** The action's index among those allowed. */
  chosen: number;
  reward: number;
  next: Situation | undefined;
}

/** A duelling head (Wang et al., 2016): what the situation is worth, and how much better than usual each action is. */
function actionValues({ scores, value }: Outputs): number[] {
  const usual = meanOf(scores);
  return scores.map((score) => value + score - usual);
}

export function squaredError(outputs: Outputs, chosen: number, target: number): Loss {
  const error = (actionValues(outputs)[chosen] ?? 0) - target;
  const scores = outputs.scores.map((_, index, all) => error * (Number(index === chosen) - 1 / all.length));
  return { loss: (error * error) / 2, scores, value: error };
}

/** Double Q-learning (van Hasselt et al., 2016) from replayed moves: one network picks the next action, the other values it. */
export function qlearning(settings: QSettings): Algorithm {
  const { episodesPerRound, learningRate, discount, temperature, epsilon, batchSize, replays, targetRate } = settings;
  return {
    episodesPerRound,
    rates: 'value',
    rate: actionValues,
    explore(values, done, dice) {
      if (dice.fraction() < scheduled(epsilon, done)) return dice.between(0, values.length - 1);
      return drawFrom(softmax(values.map((value) => value / scheduled(temperature, done))), dice);
    },
    teach(network, dice) {
      const adam = new Adam(network);
      const target = new Network(network.shape, network.weights.slice());
      let memory: Transition[] = [];
      const worthOf = (next: Situation): number =>
        actionValues(target.forward(next))[indexOfLargest(network.forward(next).scores)] ?? 0;
      const lossOf = (outputs: Outputs, move: Transition): Loss => {
        const { scores } = target.forward(move);
        const shortfall = Math.max(...scores) - (scores[move.chosen] ?? 0);
        const ahead = move.next ? discount * worthOf(move.next) : 0;
        return squaredError(outputs, move.chosen, move.reward + ahead - settings.gap * shortfall);
      };
      return (round, done) => {
        const fresh = round.flatMap((moves) =>
          moves.map((move, step) => ({ ...move, chosen: move.allowed.indexOf(move.action), next: moves[step + 1] })),
        );
        memory = memory.concat(fresh).slice(-settings.memory);
        for (let studied = 0; studied < fresh.length * replays; studied += batchSize) {
          const batch = Array.from({ length: batchSize }, () => dice.pick(memory));
          adam.descend(batch, lossOf, scheduled(learningRate, done));
        }
        target.weights.set(
          target.weights.map((old, index) => old + targetRate * ((network.weights[index] ?? 0) - old)),
        );
      };
    },
  };
}
