import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countedEngine } from './counted.ts';
import { compileRegex, type RegexOptions } from './index.ts';
import { linearEngine } from './linear.ts';
import { nativeEngine } from './native.ts';
import { parsePattern } from './parse.ts';

const free = () => {};
const find = (flavour: RegexOptions['flavour'], source: string, text: string) =>
  compileRegex(source, { flavour }, free).exec(text)?.groups;

describe('matching', () => {
  it.each([
    ['extended', 'a|ab|abc', 'xabcd', ['abc']],
    ['perl', 'a|ab|abc', 'xabcd', ['a']],
    ['basic', '\\(a*\\)b\\1', 'aaba', ['aba', 'a']],
    ['basic', '*a+\\|x', '*a+', ['*a+']],
    ['extended', '\\<(x)?[[:digit:]]{2,}\\>', 'a12 345', ['345', undefined]],
    ['perl', '(?<=id=|n=)\\d+?(?!\\d)', 'n=123', ['123']],
    ['perl', '(?i)USER=\\K\\w++', 'user=bob', ['bob']],
    ['awk', '[\\t\\]]+\\/', 'a\t]/', ['\t]/']],
    ['fixed', 'a.*', 'aa.*', ['a.*']],
  ] as const)('%s %s in %s', (flavour, source, text, groups) => {
    expect(find(flavour, source, text)).toEqual(groups);
  });

  it('names groups and says where they are', () => {
    const regex = compileRegex('(?<key>\\w+) = (?<value>.) # a pair', { flavour: 'perl', extended: true }, free);
    expect(regex.groupNames.get('value')).toBe(2);
    expect(regex.exec(' ab=c')?.offsets).toEqual([1, 1, 4]);
  });
});

describe('hostile patterns', () => {
  it('answers a catastrophic pattern that is regular', () => {
    expect(find('extended', '^(a+)+$', `${'a'.repeat(5000)}!`)).toBeUndefined();
    expect(find('extended', '(a|aa)*', `${'a'.repeat(500)}!`)?.[0]).toHaveLength(500);
  });

  it.each([
    ['^(a+)+\\1$', 'step'],
    ['((a{999}){999}){999}', 'size'],
    ['('.repeat(5000), 'nesting'],
    [`a${'*'.repeat(5000)}`, 'nesting'],
  ])('stops at a named limit (%#)', (source, limit) => {
    expect(() => find('extended', source, `${'a'.repeat(60)}!`)).toThrow(`the regex ${limit} limit`);
  });
});

describe('the engines', () => {
  const { expression } = fc.letrec<{ atom: string; piece: string; expression: string }>((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', 'b', ' ', '.', '[ab]', '[^a]', '\\w'),
      tie('expression').map((inner) => `(${inner}[ab])`),
    ),
    piece: fc.oneof(
      {
        weight: 8,
        arbitrary: fc
          .tuple(tie('atom'), fc.constantFrom('', '', '*', '+', '?', '{2}', '{1,2}'))
          .map((parts) => parts.join('')),
      },
      { weight: 1, arbitrary: fc.constantFrom('^', '\\b', '\\B') },
    ),
    expression: fc
      .array(fc.array(tie('piece'), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((branches) => branches.map((pieces) => pieces.join('')).join('|')),
  }));
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 8 });

  it('agree on where a match is', async () => {
    const flavours = fc.constantFrom('extended', 'perl');
    const agree = fc.property(expression, flavours, texts, fc.nat(2), (source, flavour, text, skip) => {
      const pattern = parsePattern([source], { flavour });
      const search = { text, from: Math.min(skip, text.length), anyMatch: false, spend: free };
      const linear = linearEngine(pattern);
      fc.pre(linear !== undefined);
      const expected = linear?.(search)?.slice(0, 2);
      const chosen = compileRegex(source, { flavour }, free).exec(text, search.from);
      const native = nativeEngine(pattern.tree);
      expect(countedEngine(pattern, undefined)(search)?.slice(0, 2)).toEqual(expected);
      expect(chosen ? [chosen.start, chosen.end] : undefined).toEqual(expected);
      if (native) expect(native(search)?.[0]).toBe(expected?.[0]);
    });
    await fc.assert(agree, { seed: 7, numRuns: 1000 });
  });
});
