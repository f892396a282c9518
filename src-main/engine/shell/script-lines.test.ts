import { expect, it } from 'vitest';
import { scriptLines } from './script-lines.ts';

it('keeps each complete command whole and drops the rest', () => {
  const commands = ['a; b', 'if a; then\n  b\nfi', 'cat <<E | b\n# text\nE', 'sleep 1 &', 'a \\\n b'];
  expect(scriptLines(`# comment\n\n${commands.join('\n\n# comment\n')}\n`)).toEqual(commands);
});

it('lets a line with a syntax error stand alone', () => {
  expect(scriptLines('a\nthen\necho "b\nc')).toEqual(['a', 'then', 'echo "b', 'c']);
});

it('keeps the semicolon that ends a line of SQL', () => {
  expect(scriptLines('psql\nshow port;\n\\q\n')).toEqual(['psql', 'show port;', '\\q']);
});
