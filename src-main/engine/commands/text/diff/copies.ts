import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';

/** The status of diff and cmp when they could not compare at all. */
export const TROUBLE = 2;

/** A copy shares its segments with the original, so even a huge one is known to be equal without reading it. */
export function areCopies(proc: Proc, ...inputs: [Reader, Reader]): boolean {
  const [first, second] = inputs.map(({ stream }) => proc.inodeOf(stream)?.content);
  if (!first || !second) return inputs[0].stream === inputs[1].stream;
  return first.length === second.length && first.every((segment, index) => segment === second[index]);
}
