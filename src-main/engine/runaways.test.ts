import { expect, it } from 'vitest';
import { keyboard } from './testing/keyboard.ts';

const forEver = (command: string) => `while :; do ${command}; done > /dev/null 2>&1`;

it.each([
  [`printf 'a%.0s' {1..200} | sed s/$/b/ | grep -P '^(a*)*(a*)*(a*)*\\1\\2\\3$'`, /step limit|work limit/],
  ["awk 'BEGIN {while (1) a[i++]}'", /work limit/],
  ['echo {1..999999999}', /expands to more than/],
  ['f() { f; }; f', /nesting limit/],
  ['echo x > /tmp/f; while :; do cat /tmp/f /tmp/f > /tmp/g; mv /tmp/g /tmp/f; done', /work limit/],
  ["$(printf 'env %.0s' {1..9000}) true", /nesting limit/],
  ["echo 'exec bash $0' > /tmp/again; bash /tmp/again", /nesting limit/],
  [`bash -c 'f() { (($1 > 60)) && exec bash -c "$(declare -f f); f 0"; f $(($1 + 1)); }; f 0'`, /nesting limit/],
  ['while mkdir d; do cd d; done', /File name too long/],
  ['x=a; while :; do x=$x$x; done', /limit/],
  [':(){ :|:& };:; wait', /work limit/],
  ['cat -v /opt/app/current/bin/app | head', /line limit/],
  ['head -c 60M /dev/zero | cut -c 2-', /line limit/],
  ["bc <<< '9^9^9'", /digit limit/],
  [forEver('cd /nowhere'), /work limit/],
  [forEver('nope'), /work limit/],
  [forEver('sudo true'), /work limit/],
  [forEver('systemctl status nginx'), /work limit/],
  [forEver('journalctl -n 5'), /work limit/],
  [forEver('curl -s localhost'), /work limit/],
  [forEver('sleep 0.001'), /work limit/],
])('%s stops at a named limit, and the shell goes on', (line, limit) => {
  const { type, wait } = keyboard();
  expect(type(line) + wait(300_000)).toMatch(limit);
  expect(type('echo next')).toMatch(/^next$/m);
});

it('lets a loop that pauses poll for as long as it likes', () => {
  const { type, wait, terminal } = keyboard();
  type(forEver('curl -s localhost; ps aux; sleep 1'));
  expect(wait(1_800_000)).toBe('');
  expect(terminal.prompt.kind).not.toBe('line');
});

it.each([
  ['in a deep directory', 'for _ in {1..60}; do mkdir d; cd d; done', '[ -e x ]; echo *; cd .'],
  ['with a big environment', 'export v{1..3000}=1', '(:)'],
])('charges more for a loop %s', (_, setUp, body) => {
  const turns = (before: string) => {
    const { type, wait } = keyboard();
    type(before);
    type(forEver(`${body}; ((n++))`));
    wait(1000);
    return Number(type('echo $n'));
  };
  expect(turns(setUp)).toBeLessThan(turns(':') / 3);
});
