import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyboard } from '#engine/testing/keyboard.ts';
import { sh } from '#engine/testing/sandbox.ts';
import { programs, quoted, runOn } from '../testing/programs.ts';
import { BUILTINS } from './builtins/index.ts';

const jq = (program: string, input = '{"a":[1,"é",null],"b":{"c":2}}') => runOn(input, `jq -c -- ${quoted(program)}`);

describe('jq', () => {
  it('uses colours on a screen only', () => {
    const { type } = keyboard();
    expect(type(`jq -n '"a"'`)).toContain('\x1b[0;32m"a"');
    expect(type(`jq -n '"a"' | cat`)).not.toContain('\x1b[0;32m');
  });

  it('prints each result before more input comes', () => {
    expect(keyboard().type(`{ echo '{"a":41}'; sleep 60; } | jq -M '.a + 1'`)).toContain('42');
  });

  it('refuses what it lacks by name', () => {
    expect(jq('erf').stderr).toBe('jq: the function erf/0 is not simulated\n');
    expect(sh('jq --stream .').stderr).toBe('jq: the option --stream is not simulated\n');
  });

  it.each([
    ['last(repeat(1))', 'work limit'],
    ['[range(1e9)]', 'work limit'],
    ['until(false; .)', 'work limit'],
    ['repeat(try error catch empty)', 'work limit'],
    ['.a[1e9] = 1', 'work limit'],
    // Each round keeps a copy of all before it, which would be 400 MB.
    ['reduce range(1e4) as $x ({}; .a[$x] += .) | length', 'work limit'],
    ['reduce range(99) as $i (1; [., .]) | tojson', 'work limit'],
    ['"x" * 1e12', 'whole-input limit'],
    ['def f: f; f', 'call depth limit'],
    ['def f: [(1, 2) | try map(f)]; def g: [1] | map(g); g', 'call depth limit'],
    ['def f(g): 1, f(g | g); last(f(.))', 'call depth limit'],
    ['reduce range(9999) as $i (1; [.])', 'JSON depth limit'],
    ['['.repeat(5000), 'nesting limit'],
    [`${'1+'.repeat(5000)}1`, 'nesting limit'],
  ])('stops runaway program %# at a named limit', (program, limit) => {
    expect(jq(program).stderr).toContain(limit);
  });

  it.each([
    [`-c 'select(.status >= 500 and (.msg | test("time"))) | {id, status}' | wc -l`, '50000\n'],
    [`-s 'group_by(.status) | map(length) | add'`, '50000\n'],
    [`-n 'reduce inputs as $e ({}; .[$e.id] += 1) | length'`, '50000\n'],
  ])('gets through 50,000 lines with %s', (rest, stdout) => {
    const line = '{"id":"r&","ts":"2024-03-12T14:00:02Z","level":"error","msg":"upstream timeout","status":504}';
    const log = `awk -v l=${quoted(line)} 'BEGIN {split(l, p, "&"); while (i++ < 50000) print p[1] i p[2]}'`;
    expect(sh(`${log} | jq ${rest}`)).toEqual({ stdout, stderr: '', status: 0 });
  });

  it('gives back any JSON that it reads', async () => {
    const roundTrips = (text: string) => {
      expect(JSON.parse(jq('.', text).stdout)).toEqual(JSON.parse(text));
    };
    await fc.assert(fc.property(fc.json(), roundTrips), { seed: 1, numRuns: 100 });
  });

  it('crashes on no program', async () => {
    const atoms = '. .. .a .b .[]? 0 -1 2.5 1e300 nan null "" "a(" "%s" [] {} [[0],1] ["a",0] $x @csv @base64d'.split(
      ' ',
    );
    const syntax = `(_ | _)~(_, _)~(_ + _)~(_ * _)~(_ / _)~(_ // _)~(_ = _)~(_ |= _)~.[_]~.[_:_]~[_]~{(_): _}~"\\(_)"
      ~(try _ catch _)~(_ as [$x] | _)~reduce (_) as $x (_; _)~foreach (_) as $x (_; _)`.split(/\s*~/);
    const calls = [...BUILTINS.keys()]
      .filter((signature) => !/^(halt|repeat|while|until|recurse\/[12])/.test(signature))
      .map((signature) => signature.split('/'))
      .map(([name, arity]) => `(_ | ${name}${arity === '0' ? '' : `(${Array(Number(arity)).fill('_').join('; ')})`})`);
    const survives = (text: string) => {
      expect([0, 2, 3, 5, 137]).toContain(jq(`1 as $x | ${text}`).status);
    };
    const forms = [...syntax, ...syntax, ...syntax, ...calls];
    await fc.assert(fc.property(programs(atoms, forms), survives), { seed: 1, numRuns: 200 });
  });
});
