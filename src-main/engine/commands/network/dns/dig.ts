import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines, upperCase } from '../../../text/bytes.ts';
import { strftime } from '../../../text/time.ts';
import { hash } from '../../../world/chance.ts';
import { STUB_ADDRESS } from '../../../world/network/names.ts';
import { type Answer, ask, isType, type Question, recordType, reverseName } from './query.ts';

const SECTIONS = ['cmd', 'comments', 'question', 'answer', 'authority', 'additional', 'stats'];
const TAB = 8;
const COLUMNS = [24, 32, 40, 48];
const MOST_TRIES = 100;

interface Settings extends Pick<Question, 'searches' | 'tries' | 'waitSeconds'> {
  /** The sections to print, and `short`. */
  shown: Set<string>;
}

function settingsOf(words: readonly Bytes[]): Settings {
  const settings: Settings = { shown: new Set(SECTIONS), searches: false };
  for (const word of words) {
    const [, negated, name = '', digits] = /^\+(no)?([a-z]+)(?:=(\d{1,6}))?$/.exec(word) ?? [];
    const section = name.length >= 3 && [...SECTIONS, 'short'].find((each) => each.startsWith(name));
    if (name === 'all') settings.shown = new Set(negated ? [] : SECTIONS);
    else if (section && negated) settings.shown.delete(section);
    else if (section) settings.shown.add(section);
    else if (name === 'search') settings.searches = !negated;
    else if (digits && (name === 'time' || name === 'timeout')) settings.waitSeconds = Math.max(1, Number(digits));
    else if (digits && (name === 'tries' || name === 'retry'))
      settings.tries = Math.min(MOST_TRIES, Number(digits) + Number(name === 'retry')) || 1;
    else throw new NotSimulated(`the option ${word}`);
  }
  return settings;
}

/** A line of a zone file: tabs lead to each column, or one space if the text has passed it. */
function zoneLine([first = '', ...cells]: readonly Bytes[]): Bytes {
  let line = first;
  let width = first.length;
  for (const [index, cell] of cells.entries()) {
    const column = Math.max(COLUMNS[index] ?? 0, width + 1);
    const tabs = Math.floor(column / TAB) - Math.floor(width / TAB);
    line += (tabs > 0 ? '\t'.repeat(tabs) : ' ') + cell;
    width = column + cell.length;
  }
  return line;
}

function report({ world }: Proc, { type, server }: Question, answer: Answer, shown: ReadonlySet<string>): Bytes[] {
  const { name, records, exists } = answer;
  if (shown.has('short')) return records.map(({ value }) => value);
  const when = (section: string, lines: Bytes[]): Bytes[] => (shown.has(section) ? lines : []);
  const titled = (title: string, lines: Bytes[]): Bytes[] =>
    lines.length > 0 ? [...when('comments', [`;; ${title} SECTION:`]), ...lines, ...when('comments', [''])] : [];
  const size = records.reduce(
    (sum, record) => sum + 12 + (record.type === 'A' ? 4 : record.value.length + 1),
    29 + name.length,
  );
  return [
    ...when('comments', [
      ';; Got answer:',
      `;; ->>HEADER<<- opcode: QUERY, status: ${exists ? 'NOERROR' : 'NXDOMAIN'}, id: ${hash(world.seed, name, world.now) % 65_536}`,
      `;; flags: qr${answer.server === STUB_ADDRESS ? '' : ' aa'} rd ra; QUERY: 1, ANSWER: ${records.length}, AUTHORITY: 0, ADDITIONAL: 1`,
      '',
      ';; OPT PSEUDOSECTION:',
      '; EDNS: version: 0, flags:; udp: 1232',
    ]),
    ...titled('QUESTION', when('question', [`;${zoneLine([`${name}.`, '', 'IN', type])}`])),
    ...titled(
      'ANSWER',
      when(
        'answer',
        records.map((record) => zoneLine([`${name}.`, String(answer.ttl), 'IN', record.type, record.value])),
      ),
    ),
    ...when('stats', [
      ';; Query time: 0 msec',
      `;; SERVER: ${answer.server}#53(${server ?? answer.server}) (UDP)`,
      `;; WHEN: ${strftime('%a %b %d %T UTC %Y', world.now)}`,
      `;; MSG SIZE  rcvd: ${size}`,
      '',
    ]),
  ];
}

export const dig = defineCommand({
  name: 'dig',
  summary: 'ask a name server',
  usage: '[@SERVER] [-x ADDRESS] [NAME]... [TYPE] [+OPTION]...',
  options: {
    reverse: { flags: '-x', value: 'ADDRESS', help: 'find the names of an address' },
    type: { flags: '-t', value: 'TYPE', help: 'the type of record' },
    ipv4: { flags: '-4', help: 'use IPv4, as always' },
  },
  notSimulated: '-6 -b -c -f -h -k -m -p -q -r -u -v -y',
  notes: `Options: +short +search +time=N +tries=N +retry=N, and +[no]SECTION for all, ${SECTIONS.join(', ')}.`,
  *run(proc, { options, operands, given }): Run {
    const { shown, ...settings } = settingsOf(operands.filter((word) => word.startsWith('+')));
    const server = operands.findLast((word) => word.startsWith('@'))?.slice(1);
    const plain = operands.filter((word) => !/^[+@]/.test(word) && upperCase(word) !== 'IN');
    const type = recordType(options.type ?? plain.findLast(isType) ?? 'A');
    const asked = plain.filter((word) => !isType(word)).map((name) => ({ name, type }));
    if (options.reverse !== undefined) asked.unshift({ name: reverseName(options.reverse), type: 'PTR' });
    if (asked.length === 0) asked.push({ name: '.', type: 'NS' });
    const typed = [
      ...given.map(({ name, value }) => ({ reverse: `-x ${value}`, type: `-t ${value}`, ipv4: '-4' })[name]),
      ...operands,
    ];
    if (shown.has('cmd') && !shown.has('short'))
      proc.print(
        `\n; <<>> DiG 9.18.49-1~deb12u3-Debian <<>> ${typed.join(' ')}\n${server ? '; (1 server found)\n' : ''};; global options: +cmd\n`,
      );
    for (const each of asked) {
      const question = { ...each, ...settings, server };
      const answer = yield* ask(proc, question);
      if (!answer) return 9;
      proc.print(joinLines(report(proc, question, answer, shown)));
    }
    return 0;
  },
});
