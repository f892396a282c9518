import { expect, it } from 'vitest';
import type { EpisodeEvent } from '#shared/events.ts';
import { advance, OPENING_SCENE, shownTab } from './scene.ts';
import { BUSY, editor, prompted, SHELL, saved, stepped } from './testing/events.ts';

const fileAfter = (...events: EpisodeEvent[]) =>
  advance(OPENING_SCENE, [prompted(editor('old')), ...events]).tabs[0]?.file;

it('gives the same scene however the events are batched, and changes no earlier scene', () => {
  const events: EpisodeEvent[] = [
    { type: 'timeline', at: -5000, kind: 'alert', text: 'Errors', step: null },
    prompted(editor('old')),
    prompted(SHELL, 2),
    saved('new', false),
    prompted(BUSY),
    prompted(editor('new')),
    stepped(1, 4000),
  ];
  const whole = advance(OPENING_SCENE, events);
  expect(whole).toMatchObject({ at: 4000, timeline: [{ text: 'Errors' }] });
  for (const cut of events.keys()) {
    const earlier = advance(OPENING_SCENE, events.slice(0, cut));
    const copy = structuredClone(earlier);
    expect(advance(earlier, events.slice(cut))).toEqual(whole);
    expect(earlier).toEqual(copy);
  }
});

it('drops a closed tab, shows another, and remembers that its id is used', () => {
  const scene = advance(OPENING_SCENE, [prompted(SHELL), prompted(SHELL, 2), prompted({ kind: 'closed' }, 2)]);
  expect(shownTab(scene, 2)?.id).toBe(1);
  expect(scene.highestTerminal).toBe(2);
});

it('keeps an editor open through a save', () => {
  expect(fileAfter(saved('new', false), prompted(BUSY))).toMatchObject({ visit: 1, written: 'old' });
  expect(fileAfter(saved('new', false), prompted(BUSY), prompted(editor('new')))).toMatchObject({
    visit: 1,
    written: 'new',
  });
});

it('keeps the unsaved text when save-and-quit fails', () => {
  const file = fileAfter(saved('new', true), prompted(BUSY), prompted(editor('old', true)));
  expect(file).toMatchObject({ visit: 1, written: 'old', submitted: 'new', failed: true });
});

it('gives the terminal back while the rest of the command line runs', () => {
  expect(fileAfter(saved('new', true), prompted(BUSY))).toBeNull();
});

it('starts afresh when the same file is opened again at once', () => {
  expect(fileAfter(saved('new', true), prompted(BUSY), prompted(editor('new')))).toMatchObject({
    visit: 2,
    opened: 'new',
  });
});

it('lists a change before the recovery that it caused', () => {
  const recovered = advance(OPENING_SCENE, [{ type: 'timeline', at: 48, kind: 'recovery', text: '', step: null }]);
  const { timeline } = advance(recovered, [{ type: 'timeline', at: 46, kind: 'change', text: '', step: 1 }]);
  expect(timeline.map(({ kind }) => kind)).toEqual(['change', 'recovery']);
});
