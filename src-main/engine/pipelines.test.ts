import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { realBash } from './testing/real-bash.ts';
import { sandbox } from './testing/sandbox.ts';

const SEEDS = [1, 2, 3];
const PIPELINES_PER_SEED = 120;
const hasGnuTools = spawnSync('bash', ['-c', 'sort --version']).stdout?.includes('GNU coreutils');

type Part = string | fc.Arbitrary<string | number>;

/** A template whose holes are filled by chance. */
const shape = (texts: TemplateStringsArray, ...holes: Exclude<Part, string>[]) =>
  fc.tuple(...holes).map((values) => String.raw(texts, ...values));
const anyOf = (...parts: Part[]) =>
  fc.oneof(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)));
const word = (words: string) => fc.constantFrom(...words.split(' '));
const flags = (all: string) => fc.subarray(all.split(' ')).map((chosen) => chosen.join(' '));

const small = fc.integer({ min: 1, max: 5 });
const count = fc.integer({ min: 0, max: 30 });
const list = anyOf(shape`${small}`, shape`${small}-`, shape`-${small}`, shape`${small},${small}`, '2-4,3-7');
const pattern = word("web '^[0-9]' 'b$' '[[:upper:]]' 'a.*b' '1*0' '[.,]' 'é'");
const key = shape`-k${small}${word('.1 .2 .1b')},${small}${word('n r h V f b g M d nr .2')}`;

const stage = anyOf(
  shape`sort ${flags('-r -u -s -b -f')} ${anyOf('', word('-n -h -V -g -M -d'))}`,
  shape`sort ${flags('-r -u -s -t,')} ${key} ${anyOf('', key)}`,
  shape`uniq ${flags('-c -d -u -i -f1 -s1 -w2')}`,
  shape`cut ${anyOf('-c', '-d, -f', "-d' ' -f", "-sd' ' -f", '--complement -b')} ${list}`,
  shape`head ${anyOf('-n ', '-n -', '-c ', '-c -')}${count}`,
  shape`tail ${anyOf('-n ', '-n +', '-c ', '-c +')}${count}`,
  shape`tr ${anyOf('', '-s', '-t')} ${word("a-z 0-9 ,. '\\t\\40'")} ${word("A-C _ '\\n' xy")}`,
  shape`tr ${word('-d -s -cd')} ${word("'[:alpha:]' '[:space:]' '0-9\\n'")}`,
  shape`cat ${flags('-n -b -s -E -T -v')}`,
  shape`nl ${flags('-ba -w2 -s: -nrz -v0')}`,
  shape`paste ${flags('-s -d,:')} ${anyOf('-', '- -', '- other')}`,
  shape`fold ${flags('-s -b')} -w 1${small}`,
  shape`fmt ${flags('-s -u')} -w 2${small}`,
  shape`expand ${flags('-i -t3')}`,
  shape`wc ${flags('-l -w -c -L')}`,
  shape`sort | comm ${flags('-1 -2 -3')} - <(sort other)`,
  shape`sort -t, -k1,1 | join -t, ${flags('-a1 -a2 -eX -oauto')} - <(sort -t, -k1,1 other)`,
  shape`od ${flags('-c -tx1 -tu2 -An -w8')}`,
  shape`grep -a ${flags('-v -i -n -c -w')} ${pattern}`,
  shape`sed ${anyOf(shape`${small}d`, shape`-n ${small},'$p'`, shape`s/${pattern}/'<&>'/g`)}`,
  shape`awk ${flags('-F,')} '${anyOf(shape`{print NF, $${small}}`, shape`!seen[$${small}]++`, 'NR % 2')}'`,
  anyOf('tac', 'tac -s,', 'tee copy', 'cksum', 'md5sum', 'sha256sum', 'base64 -w 20', 'base64 | base64 -d'),
  anyOf('cmp - other', 'diff -q - other'),
);

const token = word('web-1 web-10 web-2 db a A b ab 0 1 01 10 9 -3 2.5 1e2 2K 1.5G v1.9 v1.10 Jan mar end. café 日本');
const gap = fc.constantFrom(' ', ' ', ',', ',', '\t', '  ', '');
const line = fc.array(shape`${token}${gap}`, { maxLength: 5 }).map((parts) => parts.join(''));
const text = fc
  .tuple(fc.array(fc.tuple(line, fc.constantFrom(1, 1, 2)), { maxLength: 10 }), fc.constantFrom('\n', '\n', ''))
  .map(([runs, end]) => runs.flatMap(([one, times]) => Array(times).fill(one)).join('\n') + end);

// Stages may cut a character in half, so the result is made visible before it is compared.
const pipeline = fc
  .tuple(text, text, fc.array(stage, { minLength: 1, maxLength: 3 }))
  .map(
    ([input, other, stages]) => `printf %s '${other}' > other; printf %s '${input}' | ${stages.join(' | ')} | cat -v`,
  );

describe.runIf(hasGnuTools)('generated pipelines', () => {
  it.each(SEEDS)('print what the GNU tools print, seed %i', { timeout: 60_000 }, async (seed) => {
    const scripts = await fc.sample(pipeline, { seed, numRuns: PIPELINES_PER_SEED });
    const expected = realBash(scripts.map((script) => `${script}; printf '\\0'`).join('\n'), '').stdout.split('\0');
    const { sh } = sandbox();
    scripts.forEach((script, index) => {
      const { stdout, stderr } = sh(`cd /tmp; ${script}`);
      expect.soft(stdout, `${script}\n${stderr}`).toBe(expected[index]);
    });
  });
});
