import type { Network, Outputs, Pass } from './network.ts';
import type { Situation } from './task.ts';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-6;

/** One sample's loss, and its slopes by the network's outputs. */
export interface Loss extends Outputs {
  loss: number;
}

/** Gradient descent with a step size of its own for each weight (Kingma and Ba, 2015). */
export class Adam {
  readonly #network: Network;
  readonly #gradient: Float64Array;
  readonly #means: Float64Array;
  readonly #squares: Float64Array;
  #steps = 0;

  constructor(network: Network) {
    this.#network = network;
    this.#gradient = new Float64Array(network.weights.length);
    this.#means = this.#gradient.slice();
    this.#squares = this.#gradient.slice();
  }

  /** One step down the mean loss of a batch. */
  descend<Sample extends Situation>(
    batch: readonly Sample[],
    lossOf: (pass: Pass, sample: Sample) => Loss,
    rate: number,
  ): void {
    if (batch.length === 0) return;
    this.#gradient.fill(0);
    for (const sample of batch) {
      const pass = this.#network.forward(sample);
      this.#network.backward(pass, lossOf(pass, sample), this.#gradient);
    }
    this.#move(rate, 1 / batch.length);
  }

  #move(rate: number, scale: number): void {
    const { weights } = this.#network;
    const [gradient, means, squares] = [this.#gradient, this.#means, this.#squares];
    this.#steps++;
    const stride = (rate * Math.sqrt(1 - SQUARE_DECAY ** this.#steps)) / (1 - MEAN_DECAY ** this.#steps);
    for (let index = 0; index < weights.length; index++) {
      const slope = (gradient[index] ?? 0) * scale;
      const mean = MEAN_DECAY * (means[index] ?? 0) + (1 - MEAN_DECAY) * slope;
      const square = SQUARE_DECAY * (squares[index] ?? 0) + (1 - SQUARE_DECAY) * slope * slope;
      means[index] = mean;
      squares[index] = square;
      weights[index] = (weights[index] ?? 0) - (stride * mean) / (Math.sqrt(square) + EPSILON);
    }
  }
}
