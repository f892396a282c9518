import { RE2JS } from 're2js';
import type { Engine } from './engine.ts';
import type { Pattern } from './parse.ts';
import { canRender, type Dialect, render } from './render.ts';
import { LAST_CHAR } from './sets.ts';

/** RE2 refuses more repeats than this. */
const MOST_SIZE = 1000;
const STEPS_PER_WORK = 3;
const COMPILE_WORK_PER_PART = 20;

const RE2: Dialect = {
  char: (code) => `\\x{${(code === LAST_CHAR ? 0x10ffff : code).toString(16)}}`,
  groupOpener: '(',
  assertions: {
    'text-start': '\\A',
    'text-end': '\\z',
    'line-start': '(?m:^)',
    'line-end': '(?m:$)',
    'word-edge': '\\b',
    'not-word-edge': '\\B',
  },
};

/** RE2, whose time grows only in step with the text. It lacks back-references, look-around and `\K`. */
export function linearEngine({ tree, groups, size, longest }: Pattern): Engine | undefined {
  if (size > MOST_SIZE || !canRender(tree, RE2)) return undefined;
  let compiled: RE2JS | undefined;
  return ({ text, from, anyMatch, spend }) => {
    spend(size * (COMPILE_WORK_PER_PART + (text.length - from) / STEPS_PER_WORK));
    compiled ??= RE2JS.compile(render(tree, RE2), longest ? RE2JS.LONGEST_MATCH : 0);
    const matcher = compiled.matcher(text);
    if (!matcher.find(from)) return null;
    const reported = anyMatch ? 0 : Math.min(groups.count, matcher.groupCount());
    const spans = new Array<number>(2 * (groups.count + 1)).fill(-1);
    for (let group = 0; group <= reported; group++)
      spans.splice(2 * group, 2, matcher.start(group), matcher.end(group));
    return spans;
  };
}
