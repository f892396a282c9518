import { isDeepStrictEqual } from 'node:util';
import { UserError } from '#engine/errors.ts';
import { Annotations, type Note } from '#shared/annotations.ts';
import type { PackedEpisode } from './packed-episode.ts';

/** Whether both tell of one run, although one of them may stop sooner. */
export function isSameRun(a: PackedEpisode, b: PackedEpisode): boolean {
  const shared = Math.min(a.events.length, b.events.length);
  const fixedPart = ({ events, trace, postmortem, annotations, whatIf, divergedAt, ...rest }: PackedEpisode): string =>
    JSON.stringify([rest, events.slice(0, shared)]);
  return isDeepStrictEqual(JSON.parse(fixedPart(a)), JSON.parse(fixedPart(b)));
}

function mergedComment(ours: string, theirs: string): string {
  if (ours.includes(theirs)) return ours;
  return theirs.includes(ours) ? theirs : `${ours}\n\n${theirs}`;
}

/** Nothing that was written here is lost, and a mark that was given here stands. */
export function mergedAnnotations(ours: Annotations, theirs: Annotations): Annotations {
  const isNew = (note: Note): boolean => !ours.notes.some((known) => isDeepStrictEqual(known, note));
  const merged = Annotations.safeParse({
    notes: [...ours.notes, ...theirs.notes.filter(isNew)],
    comment: mergedComment(ours.comment, theirs.comment),
    mark: ours.mark ?? theirs.mark,
  });
  if (!merged.success) throw new UserError('Its notes and those here are together more than an episode can hold.');
  return merged.data;
}
