import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, compareBytes, linesOf, trim } from '../../text/bytes.ts';
import { kernelSettings, writeSetting } from '../../world/procfs/settings.ts';
import { must } from '../operands.ts';

const CONFIG = '/etc/sysctl.conf';
const CONFIG_DIRECTORY = '/etc/sysctl.d';
const KEY_WORK = 300;

const OPTIONS = {
  all: { flags: '-a -A -X --all', help: 'print every setting' },
  values: { flags: '-n --values', help: 'print only values' },
  names: { flags: '-N --names', help: 'print only names' },
  write: { flags: '-w --write', help: 'every operand is NAME=VALUE' },
  load: { flags: '-p -f --load', help: `apply the files named, or ${CONFIG}` },
  system: { flags: '--system', help: `apply ${CONFIG_DIRECTORY}/*.conf and ${CONFIG}` },
  ignore: { flags: '-e --ignore', help: 'pass over unknown names' },
  quiet: { flags: '-q --quiet', help: 'do not print what is set' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function change(proc: Proc, key: string, value: Bytes): void {
  must(`setting key "${key}"`, () => writeSetting(proc.host, key, value));
  proc.changed('setting', 'set', key);
}

/** Prints a setting or a whole branch of them, after setting it if `word` is an assignment. */
function handle(proc: Proc, options: Options, word: Bytes): boolean {
  const [name = '', value] = word.split(/=(.*)/s).map(trim);
  const key = name.replaceAll('/', '.');
  proc.spend(KEY_WORK);
  proc.consulted('/proc/sys');
  const matching = (): [string, Bytes][] =>
    [...kernelSettings(proc.host)].filter(([known]) => key === '' || `${known}.`.startsWith(`${key}.`));
  if (matching().length === 0) {
    if (!options.ignore) proc.warn(`cannot stat /proc/sys/${key.replaceAll('.', '/')}: No such file or directory`);
    return options.ignore;
  }
  if (value === undefined && options.write) throw new CommandError(`"${word}" must be of the form name=value`);
  if (value !== undefined && !proc.isRoot) throw new CommandError(`permission denied on key "${key}"`);
  if (value !== undefined) change(proc, key, value);
  if (value !== undefined && options.quiet) return true;
  for (const [known, present] of matching().sort(([a], [b]) => compareBytes(a, b))) {
    const parts = [options.values ? [] : known, options.names ? [] : present];
    proc.print(`${parts.flat().join(' = ')}\n`);
  }
  return true;
}

function assignmentsIn(proc: Proc, path: Bytes): Bytes[] {
  const text = must(`cannot open "${path}"`, () => proc.files.read(path));
  proc.spend(text.length);
  return linesOf(text)
    .map(trim)
    .filter((line) => /^[^#;].*=/.test(line));
}

function wordsToHandle(proc: Proc, options: Options, operands: Bytes[]): Bytes[] {
  if (options.all) return [''];
  if (options.system) {
    const names = proc.files.list(CONFIG_DIRECTORY).filter((name) => name.endsWith('.conf'));
    const paths = [...names.map((name) => `${CONFIG_DIRECTORY}/${name}`), CONFIG];
    for (const path of options.quiet ? [] : paths) proc.print(`* Applying ${path} ...\n`);
    return paths.flatMap((path) => assignmentsIn(proc, path));
  }
  if (options.load) return (operands.length > 0 ? operands : [CONFIG]).flatMap((path) => assignmentsIn(proc, path));
  if (operands.length === 0) throw new UsageError('no variables specified');
  return operands;
}

export const sysctl = defineCommand({
  name: 'sysctl',
  summary: 'print or change kernel settings',
  usage: '[OPTION]... [NAME[=VALUE]]...',
  notes:
    'Sizes of queues, TCP timers and cache tuning can be set, and do not act on the simulation.\nip_forward, ip_local_port_range, tcp_tw_reuse, nf_conntrack_max and nf_conntrack_tcp_timeout_time_wait act.\nA change to any other setting is refused.',
  admin: true,
  options: OPTIONS,
  notSimulated: '--deprecated --dry-run -b --binary -r --pattern -o -x -d -h -V',
  complete: (proc) => kernelSettings(proc.host).keys(),
  *run(proc, { options, operands }): Run {
    const outcomes = wordsToHandle(proc, options, operands).map((word) => handle(proc, options, word));
    return outcomes.includes(false) ? 1 : 0;
  },
});
