import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sh } from '#engine/testing/sandbox.ts';
import { programs, quoted, runOn } from '../testing/programs.ts';

const awk = (program: string, input = 'b 10\na 9\nb 2') => runOn(input, `awk ${quoted(program)}`);

describe('awk', () => {
  it.each([
    ['NR == 1 {print gensub(/(\\w) (1)/, "\\\\2-\\\\1", "g"), gensub(/./, "x", 3)}', '1-b0 b x0\n'],
    ['match($0, /(a) ([0-9]{1,2})/, m) {print m[1], m[2], m[2, "start"]}', 'a 9 3\n'],
    ['{v[NR] = $2; k[$1]} END {n = asort(v); asorti(k, s); print n, v[1], v[3], s[1]}', '3 2 10 a\n'],
    ['{t[$1] += $2} END {PROCINFO["sorted_in"] = "@val_num_asc"; for (k in t) print k, t[k]}', 'a 9\nb 12\n'],
    ['{t[$1][$2]++} END {print length(t["b"]), isarray(t["a"]), typeof($2)}', '2 1 strnum\n'],
    ['BEGIN {IGNORECASE = 1} /A/', 'a 9\n'],
    ['{switch ($1) {case "a": print "A"; break; case /z/: default: print "-"}}', '-\nA\n-\n'],
    ['BEGIN {FPAT = "[0-9]"} NR == 1 {print NF, $2}', '2 0\n'],
    ['BEGIN {print 2^40, strtonum("0x1F"), and(6, 3); printf "%d\\n", 2^40}', '1099511627776 31 2\n1099511627776\n'],
    ['function down(n) {return n ? down(n - 1) + 1 : 0} BEGIN {print down(5000)}', '5000\n'],
  ])('goes beyond mawk in %s', (program, stdout) => {
    expect(awk(program)).toEqual({ stdout, stderr: '', status: 0 });
  });

  it.each([
    ['BEGIN {while (1);}', 'work limit'],
    ['BEGIN {for (;;) a[i++]}', 'work limit'],
    ['BEGIN {$1e9 = 1}', 'work limit'],
    ['BEGIN {s = "x"; for (;;) s = s s}', 'whole-input limit'],
    ['function f() {f()} BEGIN {f()}', 'call depth limit'],
    ['BEGIN {for (;;) print > ("/tmp/f" i++)}', 'open-file limit'],
    [`BEGIN {print ${'('.repeat(5000)}1}`, 'nesting limit'],
    [`BEGIN {print ${'1+'.repeat(5000)}1}`, 'nesting limit'],
  ])('stops runaway program %# at a named limit', (program, limit) => {
    expect(awk(program).stderr).toContain(limit);
  });

  it('sums up a log of 50,000 lines within the work limit', () => {
    const line =
      '203.0.113.7 - - [12/Mar/2024:13:58:15 +0000] "GET /api/orders HTTP/1.1" 502 157 "-" "curl/7.88.1" 0.5';
    const program = '$9 ~ /^5/ {split($4, t, ":"); n[t[2]]++; s += $NF} END {print n[13], s}';
    const result = sh(`awk -v l=${quoted(line)} 'BEGIN {while (i++ < 50000) print l}' | awk ${quoted(program)}`);
    expect(result).toEqual({ stdout: '50000 25000\n', stderr: '', status: 0 });
  });

  it('crashes on no program', async () => {
    const atoms = '0 -1 2.5 1e300 log(-1) "" "a(" "%*d%c" /b*/ x a a[1] $0 $2 NF FS RS OFMT getline length'.split(' ');
    const forms =
      `(_ + _)|(_ _)|(_ < _)|(_ ~ _)|(_ ? _ : _)|(_ && _)|$(_)|(x = _)|(NF = _)|(RS = _)|(CONVFMT = _)|($3 = _)|a[_]++
      |(_ in a)|f(_, _)|substr(_, _, _)|split(_, a, _)|gsub(_, _)|gensub(_, _, _)|match(_, _, a)|sprintf(_, _, _)|asort(a)
      |strftime(_, _)|mktime(_)|lshift(_, _)|srand(_)|close(_)|(getline x < _)`.split(/\s*\|/);
    const survives = (text: string) => {
      expect([0, 2, 137]).toContain(awk(`function f(p, q) {q[p]; return p} {print ${text}}`).status);
    };
    await fc.assert(fc.property(programs(atoms, forms), survives), { seed: 1, numRuns: 200 });
  });
});
