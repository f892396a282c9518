import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const ENGINE = join(import.meta.dirname, '..');
const SPEC = /(\w+): \{\s*flags: '([^']+)'(?:[^{}'"`]|'(?:[^'\\]|\\.)*'|"[^"]*"|`[^`]*`)*\}/g;
const PROSE = /\/\*.*?\*\/|^\s*\/\/[^\n]*|(?:summary|usage|notes):\s*'[^']*'/gms;
const NEEDS_NO_CODE =
  /\b(always|default|as (is )?usual|changes? nothing|which all|all hosts|none|never|empty here|does not|has one|same size)\b/;
/** These pick their options out of the raw words, or work out an option's name. */
const READ_OTHERWISE =
  /^(shell\/builtins\/set|commands\/(shell\/(bash|echo)|languages\/jq\/invocation|text\/(dumps\/od|diff\/options)))\.ts /;

const sources = new Map(
  globSync('{commands,shell,play}/**/*.ts', { cwd: ENGINE })
    .filter((path) => !path.endsWith('.test.ts'))
    .map((path) => [path, readFileSync(join(ENGINE, path), 'utf8')]),
);

const importsOf = (path: string) =>
  [...(sources.get(path) ?? '').matchAll(/from '(\.[^']+)'/g)].map(([, target]) => join(dirname(path), target));

/** The file itself, the rest of a command's own folder, and the files on either side of an import. */
function readersOf(path: string) {
  const ownFolder = path.split(/[\\/]/).length > 3 && dirname(path);
  const isNear = (other: string) => other === path || (ownFolder && other.startsWith(ownFolder));
  const imported = importsOf(path);
  return [...sources.keys()].filter(
    (other) => isNear(other) || imported.includes(other) || importsOf(other).includes(path),
  );
}

// This reads the source, so it shows that an option is looked at, not that it is obeyed. The recorded cases show that.
it('has code that names every option, unless its help says that it asks for what happens anyway', () => {
  const specs = [...sources].flatMap(([path, text]) => {
    const declared = [...text.matchAll(SPEC)];
    const code = (declared.length > 0 ? readersOf(path) : [])
      .map((reader) => sources.get(reader)?.replace(SPEC, '').replace(PROSE, ''))
      .join('\n');
    return declared.map(([spec, name, flags]) => ({
      label: `${path.replaceAll('\\', '/')} ${flags}`,
      isHonest: NEEDS_NO_CODE.test(spec) || new RegExp(`[.'{,]\\s*${name}\\b`).test(code),
    }));
  });
  expect(specs.length).toBeGreaterThan(1000);
  expect(
    specs
      .filter(({ isHonest }) => !isHonest)
      .map(({ label }) => label)
      .filter((label) => !READ_OTHERWISE.test(label)),
  ).toEqual([]);
});
