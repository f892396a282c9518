import { join } from 'node:path';
import { type Course, nextOnPath, parseCourse, pathsOf } from '#engine/drills/course.ts';
import { type Attempt, drawByNeed, levelOf } from '#engine/drills/curriculum.ts';
import { skillsOf } from '#engine/drills/skills.ts';
import { Dice } from '#engine/world/chance.ts';
import type { Learning, Suggestion } from '#shared/learning.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { readText } from '../files.ts';
import { type Library, RESOURCES } from '../library.ts';

const COURSE_FILE = join(RESOURCES, 'course.yaml');
let course: Course | undefined;

export function learningOf({ shelf: { drills } }: Library, attempts: readonly Attempt[]): Learning {
  course ??= parseCourse(readText(COURSE_FILE, DRILL_FILE_BYTES), COURSE_FILE);
  return { paths: pathsOf(course, drills), skills: skillsOf(course.topics, drills, attempts) };
}

/** A weak topic that is due, or else the player's path, or else their level. It changes only when they have played. */
export function suggestionFor(library: Library, attempts: readonly Attempt[]): Suggestion | null {
  const { paths, skills } = learningOf(library, attempts);
  const due = skills.find(({ dueIn, next }) => dueIn === 0 && next !== attempts.at(-1)?.drill);
  if (due) return { drill: due.next, reason: `${due.topic}, once more` };
  const onPath = nextOnPath(paths, attempts);
  if (onPath) {
    const { path, drill } = onPath;
    return { drill, reason: `${path.title}, ${path.drills.indexOf(drill) + 1} of ${path.drills.length}` };
  }
  const level = levelOf(attempts);
  const candidates = library.shelf.drills.filter((drill) => drill.level === level && !drill.guided);
  const drawn = drawByNeed(candidates, attempts, new Dice(attempts.length, 'next'));
  return drawn ? { drill: drawn.id, reason: 'At your level' } : null;
}
