import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { linePrompt, paste, rig } from './testing/rig.ts';

const ctrl = (letter: string) => String.fromCharCode(letter.toUpperCase().charCodeAt(0) - 0x40);
const alt = (key: string) => `\x1b${key}`;
const [UP, DOWN, RIGHT, LEFT] = ['\x1b[A', '\x1b[B', '\x1b[C', '\x1b[D'];
const BACKSPACE = '\x7f';

describe('editing', () => {
  it.each([
    ['moves by character', `ac${LEFT}b${RIGHT}d`, 'abcd'],
    ['moves to either end', `b${ctrl('a')}a${ctrl('e')}c`, 'abc'],
    ['moves by word', `a/b c${alt('b')}${alt('b')}x${alt('f')}y`, 'a/xby c'],
    ['deletes both ways', `abcd${LEFT}${LEFT}${BACKSPACE}${ctrl('d')}`, 'ad'],
    ['kills to a space', `ls /var/log ${ctrl('w')}/`, 'ls /'],
    ['kills a word', `ls /var/log${alt(BACKSPACE)}lib`, 'ls /var/lib'],
    ['joins kills in a row', `a b c${ctrl('w')}${ctrl('w')}x ${ctrl('y')}`, 'a x b c'],
    ['turns the kill ring', `one${ctrl('u')}two${ctrl('u')}${ctrl('y')}${alt('y')}`, 'one'],
    ['yanks nothing from an empty ring', `a${ctrl('y')}${alt('y')}`, 'a'],
    ['transposes', `sl${ctrl('t')}`, 'ls'],
    ['undoes', `keep${ctrl('u')}${ctrl('_')}`, 'keep'],
    ['deletes a whole grapheme', `a👩‍👩‍👧e\u0301${BACKSPACE}${BACKSPACE}`, 'a'],
    ['ignores unknown keys', 'a\x1b[15~\x1b[Zb', 'ab'],
  ])('%s', async (_name, keys, expected) => {
    const { editor, sent, lines } = rig();
    editor.feed(keys);
    expect(await lines()).toEqual([`$ ${expected}`]);
    editor.feed('\r');
    expect(sent).toEqual([expected]);
  });

  it('clears the screen and keeps the line', async () => {
    const { editor, enter, lines } = rig();
    enter('one', 'two');
    editor.feed(`three${ctrl('l')}`);
    expect(await lines()).toEqual(['$ three']);
  });
});

describe('history', () => {
  it('walks back and returns to the draft', async () => {
    const { editor, enter, lines } = rig();
    enter('one', 'two', 'two');
    editor.feed(`draft${UP}${UP}${UP}`);
    expect((await lines()).at(-1)).toBe('$ one');
    editor.feed(DOWN + DOWN);
    expect((await lines()).at(-1)).toBe('$ draft');
  });

  it('is kept apart for each program', () => {
    const { editor, sent } = rig();
    editor.feed('psql\r');
    editor.prompt(linePrompt('db=# ', 'psql'));
    editor.feed(`${UP}select 1;\r`);
    editor.prompt(linePrompt());
    editor.feed(`${UP}\r`);
    expect(sent).toEqual(['psql', 'select 1;', 'psql']);
  });

  it('recalls continuation lines as one entry', () => {
    const { editor, enter, sent } = rig();
    editor.feed('for x in a; do\r');
    editor.prompt(linePrompt('> ', 'bash', true));
    enter('done', UP);
    expect(sent.at(-1)).toBe('for x in a; do\ndone');
  });

  it('searches backwards', async () => {
    const { editor, enter, sent, lines } = rig({ columns: 60 });
    enter('df -h', 'ls', 'df -i');
    editor.feed(`${ctrl('r')}df${ctrl('r')}`);
    expect((await lines()).at(-1)).toBe("(reverse-i-search)`df': df -h");
    editor.feed('z');
    expect((await lines()).at(-1)).toBe("(failed reverse-i-search)`dfz': df -h");
    editor.feed(`${ctrl('e')} /\r`);
    expect(sent.at(-1)).toBe('df -h /');
  });

  it('inserts earlier last words, with Alt or after Escape', () => {
    const { editor, enter, sent } = rig();
    enter("cat 'a b'", 'ls /etc');
    for (const keys of [`vi ${alt('.')}`, '\x1b', '.', '\r']) editor.feed(keys);
    expect(sent.at(-1)).toBe("vi 'a b'");
  });

  it('is rebuilt, with the screen, from recorded inputs', async () => {
    const { editor, sent, lines } = rig();
    editor.replay({ kind: 'line', terminal: 1, text: 'sleep 9' });
    editor.prompt({ kind: 'busy' });
    editor.replay({ kind: 'signal', terminal: 1, signal: 'INT' });
    editor.prompt(linePrompt());
    editor.feed(UP);
    expect(await lines()).toEqual(['$ sleep 9', '^C', '$ sleep 9']);
    expect(sent).toEqual([]);
  });
});

describe('completion', () => {
  const words = ['/var/lib/', '/var/local/', '/var/log/', 'nginx '];

  it('completes the common prefix, then lists', async () => {
    const { editor, lines } = rig({ words, columns: 30 });
    editor.feed('ls /v\t');
    expect(await lines()).toEqual(['$ ls /var/l']);
    editor.feed('\t');
    expect(await lines()).toEqual(['$ ls /var/l', 'lib/    local/  log/', '$ ls /var/l']);
  });

  it('holds later keys until the answer is in', async () => {
    const { editor, sent, lines } = rig({ words });
    editor.feed('ng\t-t\r');
    await lines();
    expect(sent).toEqual(['nginx -t']);
  });

  it('drops an answer that comes after Ctrl-C', async () => {
    const { editor, lines } = rig({ words });
    editor.feed(`ng\t${ctrl('c')}`);
    editor.prompt(linePrompt());
    expect(await lines()).toEqual(['$ ng^C', '$']);
  });
});

describe('paste', () => {
  it.each(['\n', '\r', '\r\n'])('keeps a block with %j whole until Enter', async (newline) => {
    const { editor, terminal, sent, lines } = rig();
    editor.feed(paste(['one', 'two', 'three', ''].join(newline)));
    expect(await lines()).toEqual(['$ one', 'two', 'three']);
    expect(terminal.modes.bracketedPasteMode).toBe(true);
    expect(sent).toEqual([]);
    editor.feed(`${UP}${UP}!\r`);
    expect(sent).toEqual(['one\ntwo!\nthree']);
  });

  it('may arrive in pieces, and holds no control keys', () => {
    const { editor, sent } = rig();
    for (const piece of ['\x1b[20', '0~a\r', '\n\tb\x03\x1b', '[201~', '\r']) editor.feed(piece);
    expect(sent).toEqual(['a\n\tb']);
  });

  it('leaves one copy of a block that is taller than the screen', async () => {
    const { editor, lines } = rig({ rows: 4 });
    const block = Array.from({ length: 12 }, (_, index) => `echo ${index}`);
    for (const keys of [paste(block.join('\n')), ctrl('a'), ctrl('e'), '\r']) editor.feed(keys);
    expect((await lines()).join('\n')).toBe(`$ ${block.join('\n')}`);
  });
});

describe('drawing', () => {
  it('does not count colour codes, and wraps so that a copy is one line', async () => {
    const { editor, lines, cursor } = rig({ columns: 10 });
    editor.prompt(linePrompt('\x1b[1;32mme\x1b[0m$ '));
    editor.feed('abcdef');
    expect(await cursor()).toEqual([0, 1]);
    editor.feed(`ghijklmnopq${ctrl('a')}_`);
    expect(await lines()).toEqual(['me$ _abcdefghijklmnopq']);
    expect(await cursor()).toEqual([5, 0]);
  });

  it('moves a wide character that does not fit to the next row', async () => {
    const { editor, cursor } = rig({ columns: 9 });
    editor.feed('日本語です');
    expect(await cursor()).toEqual([4, 1]);
    editor.feed(LEFT + LEFT);
    expect(await cursor()).toEqual([0, 1]);
    editor.feed(LEFT);
    expect(await cursor()).toEqual([6, 0]);
  });

  it('survives resizing in the middle of a line', async () => {
    const { editor, enter, lines, resize } = rig();
    enter('first');
    editor.feed(`echo ${'x'.repeat(30)}${LEFT}`);
    for (const columns of [9, 50, 12]) await resize(columns);
    editor.feed('y');
    expect(await lines()).toEqual(['$ first', `$ echo ${'x'.repeat(29)}yx`]);
  });

  it('prints a background job above the line', async () => {
    const { editor, lines, cursor } = rig();
    editor.feed(`uptime${LEFT}`);
    editor.output('[1]+ Done\n');
    expect(await lines()).toEqual(['[1]+ Done', '$ uptime']);
    expect(await cursor()).toEqual([7, 1]);
  });

  it.each([
    ['no newline', ['$ x', 'no newline', '$ y']],
    ['\x1b[31mred\n\x1b[0m', ['$ x', 'red', '$ y']],
    ['gone\x1b[H\x1b[2J', ['$ y']],
    ['\x1b[?1049htop\x1b[?1049l', ['$ x', '$ y']],
  ])('starts the prompt on its own row after %j', async (output, expected) => {
    const { editor, lines } = rig();
    editor.feed('x\r');
    editor.output(output);
    editor.prompt(linePrompt());
    editor.feed('y');
    expect(await lines()).toEqual(expected);
  });

  it('shows just the line that it sends, whatever is pressed', async () => {
    const keys = ['a', 'word-word', '日本', LEFT, RIGHT, BACKSPACE, ...[...'aekuwyt'].map(ctrl), alt('b')];
    const property = fc.property(fc.array(fc.constantFrom(...keys), { size: 'medium' }), async (presses) => {
      const { editor, enter, sent, lines } = rig({ columns: 11, rows: 200 });
      enter('above');
      for (const press of presses) editor.feed(press);
      const shown = await lines();
      editor.feed('\r');
      expect(shown).toEqual(['$ above', `$ ${sent[1]}`.trimEnd()]);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('while a command runs', () => {
  it('echoes type-ahead and hands it to the next prompts', async () => {
    const { editor, sent, lines } = rig();
    editor.feed('sleep 1\r');
    editor.prompt({ kind: 'busy' });
    editor.feed(`ls\rpwx${BACKSPACE}d`);
    expect(await lines()).toEqual(['$ sleep 1', 'ls', 'pwd']);
    editor.prompt(linePrompt());
    editor.prompt(linePrompt());
    expect(await lines()).toEqual(['$ sleep 1', 'ls', '$ ls', '$ pwd']);
    expect(sent).toEqual(['sleep 1', 'ls']);
  });

  it('sends Ctrl-C at once in a flood, and drops the type-ahead', async () => {
    const { editor, sent, lines } = rig();
    editor.feed('yes\r');
    editor.prompt({ kind: 'busy' });
    editor.feed('reboot\r');
    editor.output('y\n'.repeat(5000));
    editor.feed(ctrl('c'));
    expect(sent).toEqual(['yes', '<INT>']);
    editor.prompt(linePrompt());
    expect((await lines()).slice(-3)).toEqual(['y', '^C', '$']);
  });

  it('passes single keys to a full-screen program', () => {
    const { editor, sent } = rig();
    editor.prompt({ kind: 'keys' });
    editor.feed(`/a${DOWN}${ctrl('d')}${ctrl('z')}`);
    expect(sent).toEqual(['[/]', '[a]', `[${DOWN}]`, '[\x04]', '<TSTP>']);
  });
});

describe('at the prompt', () => {
  it('sends Ctrl-D only on an empty line, and ignores Ctrl-Z', () => {
    const { editor, sent } = rig();
    editor.feed(`a${ctrl('d')}${ctrl('z')}${BACKSPACE}${ctrl('d')}`);
    expect(sent).toEqual(['<EOF>']);
  });

  it('runs a command for a button and gives the typed text back', async () => {
    const { editor, sent, lines } = rig();
    editor.feed(`df h${LEFT}`);
    editor.run('incident hint');
    editor.prompt(linePrompt());
    editor.feed('-');
    expect(await lines()).toEqual(['$ incident hint', '$ df -h']);
    expect(sent).toEqual(['incident hint']);
  });

  it('asks again when a line is refused', async () => {
    const { editor, lines } = rig();
    editor.feed('too long\r');
    editor.refused();
    editor.feed(UP);
    expect(await lines()).toEqual(['$ too long', '$ too long']);
  });

  it('suggests a command without running it', async () => {
    const { editor, sent, lines } = rig();
    editor.feed('half');
    editor.suggest('df -h');
    expect(await lines()).toEqual(['$ df -h']);
    expect(sent).toEqual([]);
  });
});
