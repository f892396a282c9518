import { parentPort } from 'node:worker_threads';
import { type Plan, playAtRandom } from '../src-main/engine/testing/random-play.ts';

parentPort?.on('message', (plan: Plan) => {
  parentPort?.postMessage(playAtRandom(plan, (line) => parentPort?.postMessage(line)));
});
