import type { Dice } from '#engine/world/chance.ts';
import type { Situation } from './task.ts';

export interface Shape {
  features: number;
  hidden: number;
  actions: number;
}

/** A score for each allowed action, in their order, and the situation's worth. A loss's slopes have the same form. */
export interface Outputs {
  scores: number[];
  value: number;
}

export interface Pass extends Outputs {
  situation: Situation;
  hidden: Float64Array;
}

/** How many features are expected to be on at once. It sets the size of the first weights. */
const USUAL_ACTIVE_FEATURES = 24;

/** A row for each feature and one of biases; then a row, ending in its bias, for each action and for the value. */
export const weightCount = ({ features, hidden, actions }: Shape): number =>
  (features + 1) * hidden + (actions + 1) * (hidden + 1);

/** One hidden layer of rectified units. Features that are off and actions that are masked cost nothing. */
export class Network {
  readonly shape: Shape;
  readonly weights: Float64Array;

  constructor(shape: Shape, weights: Float64Array) {
    if (weights.length !== weightCount(shape)) throw new RangeError('the weights do not fit the shape');
    this.shape = shape;
    this.weights = weights;
  }

  /** The output layer starts at zero, so an untrained network prefers no action. */
  static untrained(shape: Shape, dice: Dice): Network {
    const reach = Math.sqrt(3 / Math.min(shape.features, USUAL_ACTIVE_FEATURES));
    const drawn = shape.features * shape.hidden;
    const weightAt = (_: unknown, index: number): number => (index < drawn ? (2 * dice.fraction() - 1) * reach : 0);
    return new Network(shape, Float64Array.from({ length: weightCount(shape) }, weightAt));
  }

  forward(situation: Situation): Pass {
    const { weights } = this;
    const { features, hidden: width, actions } = this.shape;
    const hidden = weights.slice(features * width, (features + 1) * width);
    for (let feature = 0; feature < features; feature++) {
      const input = situation.features[feature] ?? 0;
      if (input !== 0) addScaled(hidden, 0, weights, feature * width, width, input);
    }
    for (let unit = 0; unit < width; unit++) hidden[unit] = Math.max(0, hidden[unit] ?? 0);
    const scores = situation.allowed.map((action) => this.#output(action, hidden));
    return { situation, hidden, scores, value: this.#output(actions, hidden) };
  }

  /** Adds to `gradient` the slope of a loss by each weight, given its slopes by the outputs of `pass`. */
  backward({ situation, hidden }: Pass, slopes: Outputs, gradient: Float64Array): void {
    const { features, hidden: width, actions } = this.shape;
    const hiddenSlopes = new Float64Array(width);
    const throughOutput = (output: number, slope: number): void => {
      const row = this.#rowOf(output);
      addScaled(gradient, row, hidden, 0, width, slope);
      gradient[row + width] = (gradient[row + width] ?? 0) + slope;
      addScaled(hiddenSlopes, 0, this.weights, row, width, slope);
    };
    for (const [index, action] of situation.allowed.entries()) throughOutput(action, slopes.scores[index] ?? 0);
    throughOutput(actions, slopes.value);
    for (let unit = 0; unit < width; unit++) if (hidden[unit] === 0) hiddenSlopes[unit] = 0;
    for (let feature = 0; feature <= features; feature++) {
      const input = feature < features ? (situation.features[feature] ?? 0) : 1;
      if (input !== 0) addScaled(gradient, feature * width, hiddenSlopes, 0, width, input);
    }
  }

  #rowOf(output: number): number {
    const { features, hidden } = this.shape;
    return (features + 1) * hidden + output * (hidden + 1);
  }

  #output(output: number, hidden: Float64Array): number {
    const { weights } = this;
    const row = this.#rowOf(output);
    let sum = weights[row + hidden.length] ?? 0;
    for (let unit = 0; unit < hidden.length; unit++) sum += (weights[row + unit] ?? 0) * (hidden[unit] ?? 0);
    return sum;
  }
}

function addScaled(to: Float64Array, at: number, source: Float64Array, from: number, count: number, by: number): void {
  for (let index = 0; index < count; index++) to[at + index] = (to[at + index] ?? 0) + by * (source[from + index] ?? 0);
}
