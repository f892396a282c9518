import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { page } from './pager/page.ts';
import { KEYS_HELP } from './pager/pager.ts';

const NOTES = `${KEYS_HELP}\nStart with +G, +F, +LINE or +/PATTERN. Without a screen the files are copied, as by cat.`;

export const less = defineCommand({
  name: 'less',
  aliases: ['pager'],
  summary: 'page through text',
  usage: '[OPTION]... [+COMMAND] [FILE]...',
  notes: NOTES,
  options: {
    numbers: { flags: '-N --LINE-NUMBERS', help: 'number the lines' },
    noNumbers: { flags: '-n --line-numbers', help: 'undo -N' },
    chop: { flags: '-S --chop-long-lines', help: 'cut long lines; the arrows move sideways' },
    colours: { flags: '-R --RAW-CONTROL-CHARS', help: 'show colours' },
    quitIfOneScreen: { flags: '-F --quit-if-one-screen', help: 'just print what fits on one screen' },
    keepsPage: { flags: '-X --no-init', help: 'leave the last page on the terminal' },
    smartCase: { flags: '-i --ignore-case', help: 'searches ignore case unless they have a capital' },
    anyCase: { flags: '-I --IGNORE-CASE', help: 'searches ignore case' },
    pattern: { flags: '-p --pattern', value: 'PATTERN', help: 'start at the first match' },
  },
  notSimulated: `-a -A -b -B -c -C -d -D -e -E -f -g -G -h -j -J -k -K -L -m -M -o -O -P -q -Q -r -s -t -T -u -U -V -w -W
    -x -y -z -~ -# --follow-name --mouse --tabs --shift --quit-at-eof --QUIT-AT-EOF --quit-on-intr --force --quiet
    --raw-control-chars --squeeze-blank-lines --long-prompt --LONG-PROMPT --prompt --use-color --incsearch --window`,
  *run(proc, { options, operands }): Run {
    const start = options.pattern === undefined ? [] : [`+/${options.pattern}`];
    const numbers = options.numbers && !options.noNumbers;
    return yield* page(proc, [...start, ...operands], { ...options, numbers, isMore: false });
  },
});

export const more = defineCommand({
  name: 'more',
  summary: 'page through text, and leave at its end',
  usage: '[+COMMAND] [FILE]...',
  notes: NOTES,
  options: {},
  notSimulated: `-d --silent -f --logical -l --no-pause -c --print-over -p --clean-print -e --exit-on-eof -s --squeeze
    -u --plain -n --lines -h -V`,
  *run(proc, { operands }): Run {
    const display = { numbers: false, chop: false, colours: true, smartCase: false, anyCase: false };
    return yield* page(proc, operands, { ...display, quitIfOneScreen: true, keepsPage: true, isMore: true });
  },
});
