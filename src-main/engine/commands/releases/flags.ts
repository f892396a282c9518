import { quoteWord } from '#shared/shell-words.ts';
import { nearest } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { FLAG_LINE, FLAGS_FILE, type Flag, parseFlags, shareMeantBy } from '../../services/app/flags.ts';
import { type Bytes, joinLines, linesOf } from '../../text/bytes.ts';
import { table } from '../../text/table.ts';
import { appHosts, HOST_OPTION, recording, runOn } from './hosts.ts';

const READ = `cat ${FLAGS_FILE}`;

function* list(proc: Proc, hosts: readonly string[]): Run {
  const byHost: Map<string, Flag>[] = [];
  let status = 0;
  for (const host of hosts) {
    const text = yield* runOn(proc, host, READ);
    if (text === undefined) status = 1;
    byHost.push(parseFlags(text ?? ''));
  }
  const rows = [...new Map(byHost.flatMap((flags) => [...flags]))].map(([name, { about }]) => [
    name,
    ...byHost.map((flags) => flags.get(name)?.value ?? '-'),
    about,
  ]);
  proc.print(table([['FLAG', ...hosts, 'ABOUT'], ...rows], '', '  '));
  return status;
}

/** Says whether it worked. */
function* setOn(proc: Proc, host: string, name: Bytes, value: Bytes): Run<boolean> {
  const text = yield* runOn(proc, host, READ);
  if (text === undefined) return false;
  const flags = parseFlags(text);
  const was = flags.get(name)?.value;
  if (was === undefined)
    throw new CommandError(`${host} has no flag "${name}"; the nearest are ${nearest(name, flags.keys()).join(', ')}`);
  const changed = linesOf(text).map((line) => {
    const [, start = '', named] = FLAG_LINE.exec(line) ?? [];
    return named === name ? start + value + line.slice(start.length).replace(/^[^\s#]*/, '') : line;
  });
  const write = `printf %s ${quoteWord(joinLines(changed))} | sudo tee ${FLAGS_FILE} > /dev/null`;
  const script = `${write} && ${recording(proc, `flag ${name} ${value} (was ${was})`)}`;
  if (was !== value && (yield* runOn(proc, host, script)) === undefined) return false;
  if (was !== value) proc.changed('setting', `set ${name} to ${value} in`, FLAGS_FILE);
  proc.print(`${host}: ${name} ${was === value ? `is ${value} already` : `${was} -> ${value}`}\n`);
  return true;
}

export const flags = defineCommand({
  name: 'flags',
  image: 'release-tools',
  summary: "list the app's feature flags, or set one",
  usage: '[-H HOST]... [list | set NAME on|off|PERCENT%]',
  notes: `Each host keeps them in ${FLAGS_FILE}. The app follows that file, with no restart.`,
  options: HOST_OPTION,
  complete: (_proc, operands) => [['list', 'set'], [], ['on', 'off']][operands.length] ?? [],
  *run(proc, { options, operands: [verb = 'list', ...words] }): Run {
    const hosts = appHosts(proc, options.hosts);
    const [name = '', value = ''] = words;
    proc.consulted('flags');
    if (verb === 'list' && words.length === 0) return yield* list(proc, hosts);
    if (verb !== 'set' || words.length !== 2) throw new UsageError('expected "list" or "set NAME VALUE"');
    if (shareMeantBy(value) === undefined) throw new UsageError(`a flag is on, off or from 0% to 100%, not "${value}"`);
    const missed: string[] = [];
    for (const host of hosts) if (!(yield* setOn(proc, host, name, value))) missed.push(host);
    if (missed.length > 0) throw new CommandError(`not set on ${missed.join(', ')}`);
    return 0;
  },
});
