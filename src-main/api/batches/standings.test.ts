import { expect, test } from 'vitest';
import { comparisonOf, figuresOf, leaderboardOf } from './standings.ts';

const results = (agent: string, scores: (number | null)[]) =>
  scores.map((score, seed) => {
    const outcome = score === null ? 'unscored' : score >= 50 ? 'solved' : 'unsolved';
    return {
      agent,
      drill: 'a',
      seed,
      repeat: 1,
      fleet: 'shop',
      level: 1,
      episode: '',
      outcome,
      score,
      steps: 4,
      harm: 0,
    };
  });

test('eight of ten has the Wilson interval of the textbooks, and an unscored run is no zero', () => {
  expect(figuresOf(results('a', [...Array(8).fill(100), 0, 0, null]))).toMatchObject({
    episodes: 11,
    unscored: 1,
    solveRate: 0.8,
    interval: [0.49, 0.943],
    meanScore: 80,
  });
  expect(figuresOf(results('a', [null]))).toMatchObject({ solveRate: null, interval: null, meanScore: null });
});

test('one lucky episode does not top the leaderboard', () => {
  const board = leaderboardOf([...results('lucky', [100]), ...results('steady', [...Array(18).fill(90), 0, 0])]);
  expect(board.map((standing) => standing.agent)).toEqual(['steady', 'lucky']);
});

test('a comparison takes only the episodes in which both were scored', () => {
  expect(comparisonOf(results('a', [90, 50, 10, null, 70]), results('b', [60, 50, 10, 80, null]))).toEqual({
    pairs: 3,
    wins: 1,
    losses: 0,
    ties: 2,
    meanDifference: 10,
    interval: [-9.6, 29.6],
  });
});
