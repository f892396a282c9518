// What a thread of `Training` can be asked to do. Every thread plays; the first one also learns.
import { workerData } from 'piscina';
import { Dice } from '#engine/world/chance.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import type { TrainingPlan } from '#shared/training.ts';
import { ALGORITHMS } from '../../agents/rl/algorithms.ts';
import { Environment } from '../../agents/rl/environment.ts';
import { Network } from '../../agents/rl/learning/network.ts';
import { playThrough, type Trajectory } from '../../agents/rl/learning/task.ts';
import { SHAPE } from '../../agents/rl/policy.ts';
import { Library } from '../library.ts';
import { RESOURCES } from '../places.ts';

export interface Setup {
  dataFolder: string;
  /** Its drills are named one by one. */
  plan: TrainingPlan;
}

export interface Played extends Pick<Scorecard, 'outcome' | 'score'> {
  moves: Trajectory;
}

const { dataFolder, plan }: Setup = workerData;
const library = new Library(RESOURCES, dataFolder);
const environment = new Environment((name, seed) => {
  const drill = library.drillOrFile(name, seed, plan.split);
  return { drill, fleet: library.fleet(drill.fleet) };
});
const algorithm = ALGORITHMS[plan.algorithm];
const pupil = Network.untrained(SHAPE, new Dice(plan.seed, 'weights'));
const teach = algorithm.teach(pupil, new Dice(plan.seed, 'lessons'));

/** An episode's chance comes from its number, so it does not matter which thread plays it. */
export function play({ episode, weights, done }: { episode: number; weights: Float64Array; done: number }): Played {
  const dice = new Dice(plan.seed, `episode ${episode}`);
  const network = new Network(SHAPE, weights);
  const task = environment.start(plan.drills[episode % plan.drills.length] ?? '', dice.pick(plan.seeds));
  const moves = playThrough(task, (situation) => {
    const ratings = algorithm.rate(network.forward(situation));
    return situation.allowed[algorithm.explore(ratings, done, dice)] ?? -1;
  });
  return { moves, outcome: task.scorecard?.outcome ?? 'unscored', score: task.scorecard?.score ?? null };
}

/** Gives the weights after the lesson. An empty round changes nothing. */
export function learn({ round, done }: { round: readonly Trajectory[]; done: number }): Float64Array {
  if (round.length > 0) teach(round, done);
  return pupil.weights;
}
