import { emitKeypressEvents, type Key } from 'node:readline';
import type { Cue } from './cues.ts';
import { type Pace, Player } from './player.ts';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Plays on this process's terminal, with keys if there is a keyboard. Gives false if the viewer left early. */
export function playAtTerminal(cues: Cue[], first: number, pace: Pace): Promise<boolean> {
  const { stdin, stdout } = process;
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const quit = (): void => player.stop();
  const player = new Player(
    cues,
    first,
    { ...pace, paused: pace.paused && stdin.isTTY === true },
    {
      write: (text) => stdout.write(text.replaceAll('\n', '\r\n')),
      columns: () => stdout.columns || 80,
      onEnd(isComplete) {
        for (const signal of ENDING_SIGNALS) process.off(signal, quit);
        if (stdin.isTTY) stdin.setRawMode(false).destroy();
        resolve(isComplete);
      },
    },
  );
  for (const signal of ENDING_SIGNALS) process.on(signal, quit);
  if (stdin.isTTY) {
    emitKeypressEvents(stdin);
    stdin.setRawMode(true).on('end', quit);
    stdin.on('keypress', (_text, { name, sequence, ctrl }: Key) => {
      if (!ctrl) player.press(name ?? sequence ?? '');
      else if (name === 'c' || name === 'd') quit();
    });
  }
  player.start();
  return promise;
}
