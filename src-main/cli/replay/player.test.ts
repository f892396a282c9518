import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { plainText } from '#shared/escapes.ts';
import type { Cue } from './cues.ts';
import { type Pace, Player } from './player.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const CUES: Cue[] = [
  { at: 0, step: 1, text: 'one\n', isFullScreen: false },
  { at: 60_000, step: 2, text: 'two', isFullScreen: true },
  { at: 120_000, step: 3, text: 'three\n', isFullScreen: false },
];

function play(pace: Partial<Pace>) {
  const stage = {
    text: '',
    write(text: string) {
      stage.text += text;
    },
    columns: () => 80,
    onEnd: vi.fn(),
  };
  const player = new Player(CUES, 0, { speed: 1, skipsIdle: false, paused: false, ...pace }, stage);
  player.start();
  return { player, stage };
}

it.each([
  [{ speed: 4 }, 15_000],
  [{ speed: 2, skipsIdle: true }, 1000],
])('keeps the recorded pace with %o', (pace, ms) => {
  const { stage } = play(pace);
  vi.advanceTimersByTime(ms - 1);
  expect(plainText(stage.text)).not.toContain('two');
  vi.advanceTimersByTime(1);
  expect(plainText(stage.text)).toContain('two');
});

it('gives the screen and the cursor back when it is left inside a full-screen program', () => {
  const { player, stage } = play({});
  vi.advanceTimersByTime(60_000);
  player.press('q');
  vi.runAllTimers();
  expect(stage.text.split('two')[1]).toBe('\x1b[?1049l\x1b[?25h\x1b[0m\x1b[?25h');
  expect(stage.onEnd.mock.calls).toEqual([[false]]);
});
