import type { Drill } from '../drills/drill.ts';
import { Dice } from '../world/chance.ts';

export type Questions = NonNullable<Drill['stakeholders']>;

const LOWEST_LEVEL = 4;

/** By round. They know only that there was a page, so they fit any drill and tell nothing about it. */
const ROUNDS = [
  [
    { from: 'Support', asks: 'We saw the page. Are customers affected, and what may we tell those who ask?' },
    { from: 'Support', asks: 'Should we put something on the status page? One sentence would do.' },
    { from: 'Product', asks: 'We have a mailing due to go out shortly. Is it safe to send people to the site?' },
  ],
  [
    { from: 'Engineering manager', asks: 'What do you know so far, and do you need another pair of hands?' },
    { from: 'Engineering manager', asks: 'What have you ruled out, and when will we next hear from you?' },
    { from: 'Release manager', asks: 'Two teams want to ship today. Shall I hold them, and for how long?' },
  ],
  [
    { from: 'Head of engineering', asks: 'I have to brief the others soon. How bad is it, and is any data at risk?' },
    { from: 'Account manager', asks: 'Our largest customer will want an account of this. Where do things stand?' },
  ],
];

/** A drill's own questions. A hard one that says nothing of them gets a few, spread over its length. */
export function questionsOf({ stakeholders, level, minutes }: Drill, seed: number): Questions {
  if (stakeholders || level < LOWEST_LEVEL) return stakeholders ?? [];
  const dice = new Dice(seed, 'stakeholders');
  const rounds = ROUNDS.slice(0, level - 2);
  return rounds.map((round, index) => ({
    ...dice.pick(round),
    after: Math.max(2 + index, (minutes * (index + dice.fraction() / 2 + 0.25)) / rounds.length),
  }));
}
