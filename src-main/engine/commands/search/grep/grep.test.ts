import { describe, expect, it } from 'vitest';
import { sandbox } from '../../../testing/sandbox.ts';
import { block } from '../../../world/files/content.ts';
import { filesAsRoot } from '../../../world/files/files.ts';

describe('grep on a repeated block', () => {
  it.each([
    ['grep -c ERROR huge', '300000000\n'],
    ['grep ERROR huge | wc -l', '300000000\n'],
    ['grep -v ok huge | tail -n 2', 'ERROR\nlast\n'],
    ['grep -m 1000000 ERROR huge | wc -l', '1000000\n'],
    ['grep -n -B1 last huge', '600000000-ERROR\n600000001:last\n'],
    ['grep -n ERROR huge | head -n 2', '2:ERROR\n4:ERROR\n'],
  ])('%s', (line, stdout) => {
    const { sh, world, host } = sandbox();
    filesAsRoot(world, host).write('/tmp/huge', [block('ok\nERROR\n', 300_000_000), 'last\n']);
    expect(sh(`cd /tmp; ${line}`)).toEqual({ stdout, stderr: '', status: 0 });
  });

  it.each(['-c ab', '-nb ab', '-m7 ab', '-C2 -n end', '-m3 -A2 ab', '-v ab'])('agrees with plain text: %s', (args) => {
    const { sh, world, host } = sandbox();
    const files = filesAsRoot(world, host);
    files.write('/tmp/block', ['x', block('b\nc\na', 20), 'end\n']);
    files.write('/tmp/plain', files.read('/tmp/block'));
    expect(sh(`grep ${args} /tmp/block`)).toEqual({ ...sh(`grep ${args} /tmp/plain`), status: 0 });
  });
});
