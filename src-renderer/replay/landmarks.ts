import type { Note } from '#shared/annotations.ts';
import type { Scorecard } from '#shared/scorecard.ts';

/** A step worth showing to a room. */
export interface Landmark {
  step: number;
  kind: 'harm' | 'fix' | 'note';
  text: string;
}

/** In the order of their steps. A step is one landmark of each kind at most. */
export function landmarksOf(scorecard: Scorecard | null, notes: readonly Note[]): Landmark[] {
  const { harms = [], reviews = [] } = scorecard ?? {};
  const all = [
    ...reviews.flatMap(({ step, effect, note: text }): Landmark[] => {
      if (effect === 'worse') return [{ step, kind: 'harm', text }];
      return effect === 'fixed' ? [{ step, kind: 'fix', text }] : [];
    }),
    ...harms.flatMap(({ step, text }): Landmark[] => (step === null ? [] : [{ step, kind: 'harm', text }])),
    ...notes.map(({ step, text }): Landmark => ({ step, kind: 'note', text })),
  ];
  const distinct = new Map(all.map((landmark) => [`${landmark.kind} ${landmark.step}`, landmark]));
  return [...distinct.values()].sort((a, b) => a.step - b.step);
}

/** The nearest one in a direction, going round at either end. */
export function landmarkFrom(landmarks: Landmark[], step: number, direction: 1 | -1): Landmark | undefined {
  const ordered = direction === 1 ? landmarks : landmarks.toReversed();
  return ordered.find((landmark) => (landmark.step - step) * direction > 0) ?? ordered[0];
}
