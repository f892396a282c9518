import { expect, it } from 'vitest';
import { framesIn, INCIDENT } from './spans.ts';

/** The first minute that is shown, of frames from minute -40 to minute 10. */
function firstMinute(span: string, pagedAt: number) {
  const frames = Array.from({ length: 51 }, (_, index) => index - 40).map((minute) => ({
    at: minute * 60_000,
    frame: { alerts: [{ severity: minute >= pagedAt ? 'page' : 'ticket' }] },
  }));
  return framesIn(frames, span)[0].at / 60_000;
}

it('shows the onset of an incident, however long ago it was', () => {
  expect([-1, -27].map((pagedAt) => firstMinute(INCIDENT, pagedAt))).toEqual([-5, -31]);
});

it('keeps its start when the first page comes during play', () => {
  expect([5, 99].map((pagedAt) => firstMinute(INCIDENT, pagedAt))).toEqual([-15, -15]);
});

it('counts other spans back from now', () => {
  expect(['2', 'Infinity'].map((span) => firstMinute(span, -1))).toEqual([8, -40]);
});
