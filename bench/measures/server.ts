import { join } from 'node:path';
import { preparePython } from '../../scripts/setup/python.js';
import { type Client, httpClient, socketClient } from '../clients.ts';
import { DRILLS, LOOKING } from '../episodes.ts';
import type { Figure, Measure } from '../figure.ts';
import { inNewHome, SERVE, withServer } from '../product.ts';
import { median, wallMs } from '../timing.ts';

const STEPS = 100;
const ROUNDS = 20;
const TERMS = { task_id: DRILLS['single-host'], seed: 1, max_steps: STEPS + 1 };

interface Rates {
  http: number;
  socket: number;
}

/** The median of `ROUNDS` episodes, after as many that warm the server up. */
async function stepsASecond(client: Client): Promise<number> {
  const rounds: number[] = [];
  while (rounds.length < 2 * ROUNDS) {
    await client.reset(TERMS);
    const play = async (): Promise<void> => {
      for (let step = 0; step < STEPS; step++) await client.step(LOOKING[step % LOOKING.length] ?? '');
    };
    rounds.push(await wallMs(play));
  }
  client.close();
  return (1000 * STEPS) / median(rounds.slice(ROUNDS));
}

const ratesOf = (command: readonly string[], home: string): Promise<Rates> =>
  withServer(command, home, async ({ url }) => ({
    http: await stepsASecond(httpClient(url)),
    socket: await stepsASecond(await socketClient(url)),
  }));

function figuresOf(way: string, ours: number, echo: number): Figure[] {
  const what = `Steps over ${way}`;
  return [
    { what: `${what}, recorded`, value: ours, unit: 'a second', target: { atLeast: 3300 } },
    { what: `${what} of OpenEnv's Python server, which only echoes`, value: echo, unit: 'a second' },
    { what: `${what} against that server`, value: ours / echo, unit: 'times', target: { atLeast: 1 } },
  ];
}

export const measure: Measure = () =>
  inNewHome(async (home) => {
    const echo = await ratesOf([await preparePython('clients'), join(import.meta.dirname, '../echo-server.py')], home);
    const ours = await ratesOf(SERVE, home);
    return [...figuresOf('HTTP', ours.http, echo.http), ...figuresOf('`/ws`', ours.socket, echo.socket)];
  });
