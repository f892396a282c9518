import { defineCommand } from '../../kernel/command.ts';
import type { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { eachInput } from '../operands.ts';
import { cannotOpen } from './ends.ts';
import { allLines, printEach, wholeNumber } from './input.ts';
import { columnAfter, TAB, whiteSpace } from './tabs.ts';

const WORD_WORK = 6;
const GOAL_SHARE = 0.935;
/** What makes a layout ugly, or with a minus sign pleasing, weighed as GNU fmt weighs it. */
const COSTS = {
  line: 4900,
  short: 100,
  ragged: 50,
  sentence: -2500,
  abbreviation: 360_000,
  punctuation: -1600,
  widow: 40_000,
  orphan: 22_500,
};

interface Word {
  text: Bytes;
  /** The columns after it. */
  space: number;
  endsSentence: boolean;
}

/** The best way to set the words from some word on: its cost, and where and how long its first line is. */
interface Setting {
  cost: number;
  next: number;
  length: number;
}

const hasPeriod = (text: Bytes): boolean => /[.?!][)\]'"]*$/.test(text.slice(-20));
const advance = (column: number, blanks: Bytes): number => [...blanks].reduce(columnAfter, column);
const indentOf = (line: Bytes): number => advance(0, /^[ \t]*/.exec(line)?.[0] ?? '');

function wordsIn(line: Bytes, uniform: boolean): Word[] {
  let column = indentOf(line);
  return [...line.matchAll(/([^ \t]+)([ \t]*)/g)].map(({ 0: whole, 1: text = '', 2: blanks = '', index }) => {
    const end = column + text.length;
    column = advance(end, blanks);
    const isLast = index + whole.length === line.length;
    const endsSentence = hasPeriod(text) && (isLast || column - end > 1);
    return { text, endsSentence, space: isLast || uniform ? 1 + Number(endsSentence) : column - end };
  });
}

function costOfStartingAt(words: readonly Word[], at: number): number {
  const [word, before] = [words[at], words[at - 1]];
  const share = (cost: number, { text }: Word): number => Math.floor(cost / (text.length + 2));
  let cost = COSTS.line;
  if (before && hasPeriod(before.text)) cost += before.endsSentence ? COSTS.sentence : COSTS.abbreviation;
  else if (before && /[!-/:-@[-`{-~]/.test(before.text.slice(-1))) cost += COSTS.punctuation;
  else if (before && words[at - 2]?.endsSentence) cost += share(COSTS.widow, before);
  if (word && /^[(['`"]/.test(word.text)) return cost + COSTS.punctuation;
  return word && (word.endsSentence || at === words.length - 1) ? cost + share(COSTS.orphan, word) : cost;
}

function bestSettings(words: readonly Word[], indent: number, width: number): Setting[] {
  const goal = Math.floor(width * GOAL_SHARE);
  const settings: Setting[] = Array(words.length);
  for (let start = words.length - 1; start >= 0; start--) {
    let best = { cost: Number.POSITIVE_INFINITY, next: start + 1, length: 0 };
    let length = indent + (words[start]?.text.length ?? 0);
    for (let next = start + 1; next <= words.length && (length < width || next === start + 1); next++) {
      const rest = settings[next];
      let cost = rest ? rest.cost + COSTS.short * (goal - length) ** 2 : 0;
      if (rest && rest.next < words.length) cost += COSTS.ragged * (length - rest.length) ** 2;
      if (cost < best.cost) best = { cost, next, length };
      length += (words[next - 1]?.space ?? 0) + (words[next]?.text.length ?? 0);
    }
    settings[start] = { ...best, cost: best.cost + costOfStartingAt(words, start) };
  }
  return settings;
}

function fill(words: readonly Word[], indent: number, width: number, useTabs: boolean): Bytes {
  const settings = bestSettings(words, indent, width);
  const lines: Bytes[] = [];
  for (let start = 0; start < words.length; start = settings[start]?.next ?? words.length) {
    let [line, column, gap] = ['', 0, indent];
    for (const { text, space } of words.slice(start, settings[start]?.next)) {
      const tabSavesRoom = column + 1 < Math.floor((column + gap) / TAB) * TAB;
      line += (useTabs && tabSavesRoom ? whiteSpace(column, column + gap) : ' '.repeat(gap)) + text;
      [column, gap] = [column + gap + text.length, space];
    }
    lines.push(line);
  }
  return `${lines.join('\n')}\n`;
}

/** Neighbouring lines with the same indent. A blank line stands alone. */
function paragraphsOf(lines: readonly Bytes[], splitOnly: boolean): Bytes[][] {
  const paragraphs: Bytes[][] = [];
  let openIndent: number | undefined;
  for (const line of lines) {
    const indent = splitOnly || !/[^ \t]/.test(line) ? undefined : indentOf(line);
    if (indent === undefined || indent !== openIndent) paragraphs.push([]);
    paragraphs.at(-1)?.push(line);
    openIndent = indent;
  }
  return paragraphs;
}

export const fmt = defineCommand({
  name: 'fmt',
  summary: 'fill paragraphs to a width',
  usage: '[OPTION]... [FILE]...',
  options: {
    splitOnly: { flags: '-s --split-only', help: 'break long lines, but do not join short ones' },
    uniform: { flags: '-u --uniform-spacing', help: 'one space between words, and two after a sentence' },
    width: { flags: '-w --width', value: 'N', help: 'the widest line (75)' },
  },
  numeric: 'width',
  notSimulated: '-c --crown-margin -p --prefix -t --tagged-paragraph -g --goal',
  *run(proc, { options, operands }): Run {
    const width = wholeNumber(options.width ?? '75', 'invalid width');
    function* format(input: Reader): Run<void> {
      let useTabs = false;
      printEach(proc, paragraphsOf(yield* allLines(proc, input), options.splitOnly), (lines) => {
        const words = lines.flatMap((line) => {
          proc.spend(line.length / 2);
          return wordsIn(line, options.uniform);
        });
        proc.spend(words.length * (WORD_WORK + Math.min(words.length, width) / 20));
        useTabs ||= lines.some((line) => line.includes('\t'));
        return fill(words, indentOf(lines[0] ?? ''), width, useTabs);
      });
    }
    return (yield* eachInput(proc, operands, format, cannotOpen)) ? 0 : 1;
  },
});
