import { defineCommand, describeOptions, type Manual } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { BUILTINS } from '../../shell/builtins/index.ts';
import { type Bytes, compareBytes, joinLines, linesOf, lowerCase, upperCase, wordsOf } from '../../text/bytes.ts';

const NOT_FOUND = 16;
const PAGE_WORK = 5;

type Page = Manual & { admin?: true };

const sectionOf = ({ admin }: Page): number => (admin ? 8 : 1);

function allPages(proc: Proc): Map<string, Page> {
  proc.spend(PAGE_WORK * (BUILTINS.size + proc.machine.commands.size));
  return new Map<string, Page>([...BUILTINS, ...proc.machine.commands]);
}

function render(name: Bytes, page: Page): Bytes {
  const sections = Object.entries({
    NAME: `${name} - ${page.summary}`,
    SYNOPSIS: `${name} ${page.usage}`,
    OPTIONS: describeOptions(page).replace(/^ {2}/gm, ''),
    NOTES: page.notes ?? '',
    'NOT SIMULATED': wordsOf(page.notSimulated ?? '').join(' '),
  }).filter(([, text]) => text !== '');
  const shown = sections.map(
    ([title, text]) => `${title}\n${joinLines(linesOf(text).map((line) => `       ${line}`))}`,
  );
  return [`${upperCase(name)}(${sectionOf(page)})\n`, ...shown].join('\n');
}

/** Prints a line for each page that has the name, or with `searches` that mentions it. */
function summarize(proc: Proc, words: readonly Bytes[], searches: boolean): number {
  let status = NOT_FOUND;
  for (const word of words) {
    const mentions = (text: Bytes): boolean => word === '.' || lowerCase(text).includes(lowerCase(word));
    const pages = [...allPages(proc)].filter(([name, { summary }]) =>
      searches ? mentions(`${name} ${summary}`) : name === word,
    );
    const lines = pages.map(([name, page]) => `${`${name} (${sectionOf(page)})`.padEnd(20)} - ${page.summary}`);
    proc.print(joinLines(lines.sort(compareBytes)));
    if (lines.length === 0) proc.printError(`${word}: nothing appropriate.\n`);
    else status = 0;
  }
  return status;
}

const pageNames = (proc: Proc): Iterable<Bytes> => allPages(proc).keys();

export const man = defineCommand({
  name: 'man',
  summary: 'show the manual of a command',
  usage: '[-f | -k] [SECTION] NAME...',
  options: {
    whatis: { flags: '-f --whatis', help: 'print only the summary' },
    apropos: { flags: '-k --apropos', help: 'search the names and summaries' },
  },
  notSimulated:
    '-a --all -K --global-apropos -l --local-file -w --where --path -P --pager -s -S --sections -t -L -M -C',
  complete: pageNames,
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) {
      proc.printError("What manual page do you want?\nFor example, try 'man man'.\n");
      return 1;
    }
    if (options.whatis || options.apropos) return summarize(proc, operands, options.apropos);
    let status = 0;
    for (const name of operands.slice(Number(operands.length > 1 && /^\d$/.test(operands[0] ?? '')))) {
      const page = allPages(proc).get(name);
      if (page) proc.print(render(name, page));
      else proc.printError(`No manual entry for ${name}\n`);
      if (!page) status = NOT_FOUND;
    }
    return status;
  },
});

export const whatis = defineCommand({
  name: 'whatis',
  aliases: ['apropos'],
  summary: 'print the summary of a command; apropos searches the summaries',
  usage: 'WORD...',
  options: {},
  notSimulated: '-a --and -e --exact -r --regex -w --wildcard -l --long -s --sections -v --verbose -d -L -M -C',
  complete: pageNames,
  *run(proc, { calledAs, operands }): Run {
    if (operands.length > 0) return summarize(proc, operands, calledAs.endsWith('apropos'));
    proc.printError(`${proc.name} what?\n`);
    return 1;
  },
});
