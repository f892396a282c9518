import { hash } from '#engine/world/chance.ts';
import type { Prompt } from '#shared/inference.ts';
import { CHARS_PER_TOKEN } from '../wire/draft.ts';
import type { Slot } from './slots.ts';

const WORDS = 'order cache token queue batch index route shard lease buffer cursor worker session record'.split(' ');

function codeLine(seed: number, line: number): string {
  const draw = (part: string): number => hash(seed, part, line);
  const [a, b, c] = ['a', 'b', 'c'].map((part) => WORDS[draw(part) % WORDS.length]);
  const n = draw('number') % 10_000;
  const shapes = [
    `def load_${a}_${n}(${b}, ${c}=None):`,
    `    ${a} = ${b}.get("${c}", ${n})`,
    `    if len(${a}) > ${n} and not ${b}.${c}:`,
    `    return merge_${a}(${b}, ${c}[:${n}])`,
  ];
  return `${shapes[draw('shape') % shapes.length]}\n`;
}

/** The same on every run, and different from its first line for each slot and turn, so that no cache helps. */
export function* syntheticPrompts({ label, profile }: Slot): Generator<Prompt, never> {
  const length = profile.tool_overhead_tokens * CHARS_PER_TOKEN;
  for (let turn = 0; ; turn++) {
    const seed = hash(turn, label);
    let code = `# ${seed.toString(16)}.py\n`;
    for (let line = 0; code.length < length; line++) code += codeLine(seed, line);
    const content = `Tool result:\n${code.slice(0, length)}\n\n${profile.user_prompt}`;
    yield { messages: [{ role: 'user', content }], tools: [] };
  }
}
