import { expect, it } from 'vitest';
import { SILENCE, streamAfter } from './stream.ts';

const after = (...progress) => progress.reduce((stream, each) => streamAfter(stream, each, 1000), SILENCE);
const text = (piece) => ({ kind: 'text', text: piece });

it('joins the pieces of a reply', () => {
  expect(after({ kind: 'reasoning', text: 'Hm' }, text('a'), text('b'))).toMatchObject({ reasoning: 'Hm', text: 'ab' });
});

it('drops what a failed attempt said, and shows the wait until the next begins', () => {
  const failed = [text('cut'), { kind: 'waiting', ms: 500, reason: 'Busy' }];
  expect(after(...failed)).toEqual({ ...SILENCE, wait: { until: 1500, reason: 'Busy' } });
  expect(after(...failed, { kind: 'attempt' })).toEqual(SILENCE);
});

it('remembers the fallback', () => {
  expect(after({ kind: 'fallback', endpoint: 'other', reason: '' }, { kind: 'attempt' }).fallback).toBe('other');
});
