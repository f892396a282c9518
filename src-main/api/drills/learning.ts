import { join } from 'node:path';
import { type Course, hasAnyTag, nextOnPath, parseCourse, pathsOf } from '#engine/drills/course.ts';
import { type Attempt, drawByNeed, levelOf } from '#engine/drills/curriculum.ts';
import type { Drill } from '#engine/drills/drill.ts';
import { skillsOf } from '#engine/drills/skills.ts';
import { Dice } from '#engine/world/chance.ts';
import { capitalise } from '#shared/capitalise.ts';
import type { Learning, Suggestion } from '#shared/learning.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { readText } from '../files.ts';
import type { Library } from '../library.ts';
import { RESOURCES } from '../places.ts';

const COURSE_FILE = join(RESOURCES, 'course.yaml');
let course: Course | undefined;

function theCourse(): Course {
  course ??= parseCourse(readText(COURSE_FILE, DRILL_FILE_BYTES), COURSE_FILE);
  return course;
}

export function learningOf({ shelf: { drills } }: Library, attempts: readonly Attempt[]): Learning {
  return { paths: pathsOf(theCourse(), drills), skills: skillsOf(theCourse().topics, drills, attempts) };
}

/** The titles of its topics on the skill map. A drill that is in none, as a user's own may be, goes by its tags. */
export function topicTitlesOf(drill: Drill): string[] {
  const titles = theCourse().topics.flatMap(({ title, tags }) => (hasAnyTag(drill, tags) ? title : []));
  return titles.length > 0 ? titles : [...new Set(drill.tags.map((tag) => capitalise(tag.replace(/[-_]+/g, ' '))))];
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
