import headless from '@xterm/headless';
import { expect, it } from 'vitest';
import { Outlet } from './outlet.ts';

async function show(pieces: string[]) {
  const terminal = new headless.Terminal({ cols: 40, rows: 3, allowProposedApi: true });
  let parsed = '';
  const outlet = new Outlet({
    write: (data, done) =>
      terminal.write(data, () => {
        parsed += data;
        done();
      }),
  });
  for (const piece of [...pieces, 'end']) outlet.write(piece);
  while (!parsed.endsWith('end')) await new Promise<void>((resolve) => outlet.whenParsed(resolve));
  const { active } = terminal.buffer;
  const rows = [0, 1, 2].map((row) => active.getLine(active.baseY + row)?.translateToString(true));
  return { parsed, rows, screen: active.type };
}

it('passes ordinary output on whole', async () => {
  const text = 'a line\r\n'.repeat(20_000);
  expect((await show([text, text])).parsed).toBe(`${text}${text}end`);
});

it('skips the middle of a flood, says so, and ends on the right screen', async () => {
  const flood = Array.from({ length: 200 }, (_, index) => `line ${index} of a flood\r\n`.repeat(5000));
  const { parsed, rows, screen } = await show(['\x1b[?1049h', '\x1b[?1049l', ...flood]);
  expect(parsed.length).toBeLessThan(flood.join('').length / 10);
  expect(parsed).toContain('[output skipped]');
  expect(rows).toEqual(['line 199 of a flood', 'line 199 of a flood', 'end']);
  expect(screen).toBe('normal');
});
