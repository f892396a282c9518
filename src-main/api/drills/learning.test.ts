import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCourse, pathsOf } from '#engine/drills/course.ts';
import { kindsOf } from '#engine/drills/drill.ts';
import { resource } from '#engine/testing/sandbox.ts';
import { Library } from '../library.ts';
import { learningOf, suggestionFor } from './learning.ts';

const library = new Library();
const { drills } = library.shelf;
const course = parseCourse(resource('course.yaml'), 'course.yaml');

function run(id, solved = true) {
  const drill = library.drill(id);
  return { drill: id, level: drill.level, faults: kindsOf(drill), solved };
}
const disks = (past) => learningOf(library, past).skills.find(({ topic }) => topic === 'Disks and storage');

/** Takes each suggestion and solves it. */
function follow(past, count) {
  const all = [...past];
  return Array.from({ length: count }, () => {
    const suggestion = suggestionFor(library, all);
    all.push(run(suggestion.drill));
    return suggestion;
  });
}

describe('paths', () => {
  it('name only drills that exist, and none twice', () => {
    const named = course.paths.flatMap((path) => path.drills).filter((entry) => typeof entry === 'string');
    const placed = pathsOf(course, drills).flatMap((path) => path.drills);
    expect(placed).toEqual(expect.arrayContaining(named));
    expect(new Set(placed).size).toBe(placed.length);
  });

  it('take in a new drill that fits, and leave out what is gone', () => {
    const added = { ...library.drill('split_brain'), id: 'added' };
    const few = [library.drill('regional_wipeout'), added];
    expect(pathsOf(course, few)).toMatchObject([{ title: 'Many regions', drills: ['added', 'regional_wipeout'] }]);
  });

  it('lead a newcomer through every drill on them, in order', () => {
    const placed = pathsOf(course, drills).flatMap((path) => path.drills);
    expect(follow([], placed.length).map(({ drill }) => drill)).toEqual(placed);
  });

  it('follow a player who begins further on, or on none', () => {
    expect(suggestionFor(library, [run('partition_basic')]).reason).toMatch(/^Many regions, 2 of/);
    expect(suggestionFor(library, [run('warmup_cache_cold')]).reason).toBe('At your level');
  });
});

describe('skills', () => {
  it('bring a missed topic round after 2, 5 and 10 other drills, and then let it rest', () => {
    const past = [run('first_page'), run('disk_space_crisis', false)];
    const reviews = [];
    for (let turn = 0; turn < 30; turn++) {
      const { dueIn, next } = disks(past);
      if (dueIn === 0) reviews.push([turn, next]);
      past.push(run(dueIn === 0 ? next : 'queue_pause'));
    }
    expect(reviews.map(([turn]) => turn)).toEqual([2, 8, 19]);
    expect(reviews[0][1]).toBe('disk_space_crisis');
    expect(new Set(reviews.map(([, id]) => id)).size).toBe(3);
    expect(disks(past)).toMatchObject({ standing: 'practised', solved: 3, dueIn: null });
    expect(disks([...past, run('inodes_full')])).toMatchObject({ standing: 'strong', level: 3 });
  });

  it('put a review before the path, and then go back to the path', () => {
    const [, , review, after] = follow([run('first_page'), run('wrong_owner', false)], 4);
    expect(review).toEqual({ drill: 'wrong_owner', reason: 'Access and certificates, once more' });
    expect(after.reason).toMatch(/^First steps/);
  });

  it('do not send a beginner back to a hard drill', () => {
    expect(library.drill(disks([run('full_incident', false)]).next).level).toBe(1);
  });

  it('count a generated drill by its faults, and no guided one', () => {
    expect(disks([run('tools_space')]).standing).toBe('untried');
    expect(disks([{ ...run('inodes_full', false), drill: 'generated_single_host_3' }]).standing).toBe('weak');
  });

  it('never suggest the drill just played, and clear for anyone who then solves what is suggested', async () => {
    const attempt = fc.tuple(fc.constantFrom(...drills.map(({ id }) => id)), fc.boolean());
    await fc.assert(
      fc.property(fc.array(attempt, { minLength: 1, maxLength: 12 }), (played) => {
        const past = played.map(([id, solved]) => run(id, solved));
        const taken = follow(past, 60).map(({ drill }) => run(drill));
        expect(taken[0].drill).not.toBe(past.at(-1).drill);
        expect(learningOf(library, [...past, ...taken]).skills.filter(({ standing }) => standing === 'weak')).toEqual(
          [],
        );
      }),
      { seed: 1, numRuns: 10 },
    );
  });
});
