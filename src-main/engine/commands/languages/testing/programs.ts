import * as fc from 'fast-check';
import { sandbox } from '#engine/testing/sandbox.ts';

export const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** Runs a command line with `input` as its standard input. */
export function runOn(input: string, command: string) {
  return sandbox().sh(`{ ${command}; } <<< ${quoted(input)}`);
}

/** Programs made by filling each `_` of a form with an atom or another form, some of them then cut short. */
export function programs(atoms: string[], forms: string[]) {
  const fill = (form: string, parts: string[]) => {
    let used = 0;
    return form.replace(/\b_\b/g, () => parts[used++ % parts.length] ?? '');
  };
  const nested = (depth: number): fc.Arbitrary<string> => {
    const atom = fc.constantFrom(...atoms);
    if (depth === 0) return atom;
    const parts = fc.array(nested(depth - 1), { minLength: 3, maxLength: 3 });
    const filled = fc.tuple(fc.constantFrom(...forms), parts).map(([form, inner]) => fill(form, inner));
    return fc.oneof(atom, { arbitrary: filled, weight: 3 });
  };
  return fc.tuple(nested(3), fc.nat(300)).map(([program, length]) => program.slice(0, length));
}
