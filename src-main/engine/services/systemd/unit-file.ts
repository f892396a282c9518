import { type Bytes, linesOf, trim } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { sliceContent, textOf } from '../../world/files/content.ts';
import { CONFIG_BYTES } from '../../world/files/disk.ts';
import type { Files } from '../../world/files/files.ts';
import { baseName } from '../../world/files/paths.ts';
import type { UnitDefinition } from '../../world/units.ts';
import { parseSpan } from './spans.ts';

export const UNIT_DIRECTORIES = ['/etc/systemd/system', '/run/systemd/system', '/lib/systemd/system'];
export const WANTED_AT_BOOT = '/etc/systemd/system/multi-user.target.wants';

/** Settings that we act on, then those that change nothing that is simulated. Any other is reported when loaded. */
const KNOWN_SETTINGS = new Set([
  ...['Description', 'Type', 'User', 'Group', 'WorkingDirectory', 'Environment', 'EnvironmentFile', 'ExecStartPre'],
  ...[
    'ExecStart',
    'ExecReload',
    'Restart',
    'RestartSec',
    'StartLimitIntervalSec',
    'StartLimitBurst',
    'RemainAfterExit',
  ],
  ...['KillMode', 'MemoryMax', 'LimitNOFILE', 'SyslogIdentifier', 'WantedBy', 'Alias'],
  ...['Wants', 'Requires', 'StartLimitInterval', 'TimeoutStopSec', 'TimeoutStartSec'],
  ...['CPUQuota', 'TasksMax', 'OOMScoreAdjust', 'OOMPolicy'],
  ...['Documentation', 'After', 'Before', 'PIDFile', 'Nice'],
]);

const textAt = (files: Files, path: Bytes): Bytes =>
  textOf(sliceContent(files.peek(path)?.content ?? [], 0, CONFIG_BYTES));

const parseSettings = memoized((text): UnitDefinition['settings'] => {
  const settings = new Map<string, Bytes[]>();
  for (const line of linesOf(text.replaceAll('\\\n', ' ')).map(trim)) {
    const equals = line.indexOf('=');
    if (equals < 1 || line.startsWith('#') || line.startsWith(';')) continue;
    const key = trim(line.slice(0, equals));
    const value = trim(line.slice(equals + 1));
    // An empty value clears the list, which is how a drop-in replaces ExecStart.
    if (value === '' || !settings.has(key)) settings.set(key, []);
    if (value !== '') settings.get(key)?.push(value);
  }
  return settings;
});

/** Finds a unit's file on disk. An alias gives the unit's real name. */
export function findUnitFile(files: Files, name: string): { name: string; path: Bytes } | 'masked' | undefined {
  const path = UNIT_DIRECTORIES.map((directory) => `${directory}/${name}.service`).find((file) => files.peek(file));
  if (!path || name.includes('/')) return undefined;
  const found = files.find(path);
  if (found.inode.kind !== 'file' || found.inode.size === 0) return 'masked';
  const realName = baseName(found.path).replace(/\.service$/, '');
  return { name: realName, path: realName === name ? path : files.stat(path, false).target };
}

export function readUnitDefinition(files: Files, name: string, path: Bytes): UnitDefinition {
  const folder = `/etc/systemd/system/${name}.service.d`;
  const names = files.peek(folder)?.kind === 'directory' ? files.list(folder) : [];
  const dropIns = names.filter((file) => file.endsWith('.conf')).map((file) => `${folder}/${file}`);
  const text = [path, ...dropIns].map((file) => textAt(files, file)).join('\n');
  return Object.freeze({ path, dropIns, text, settings: parseSettings(text) });
}

export const unknownSettings = ({ settings }: UnitDefinition): string[] =>
  [...settings.keys()].filter((key) => !KNOWN_SETTINGS.has(key));

export const isEnabled = (files: Files, name: string): boolean =>
  files.peek(`${WANTED_AT_BOOT}/${name}.service`, false) !== undefined;

/** The services that start along with this one. */
export const dependenciesOf = ({ settings }: UnitDefinition): string[] =>
  ['Wants', 'Requires']
    .flatMap((key) => settings.get(key) ?? [])
    .flatMap(splitQuoted)
    .flatMap((id) => /^(.+)\.service$/.exec(id)?.[1] ?? []);

export const lacksEnvironmentFile = (files: Files, { settings }: UnitDefinition): boolean =>
  (settings.get('EnvironmentFile') ?? []).some((path) => !path.startsWith('-') && !files.peek(path));

/** Splits a value at white space, keeping what is quoted together. */
export function splitQuoted(value: Bytes): Bytes[] {
  const words = value.match(/(?:"[^"]*"|'[^']*'|[^ \t])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The variables that `Environment=` and `EnvironmentFile=` give. */
export function environmentOf(files: Files, { settings }: UnitDefinition): [string, Bytes][] {
  const fromFiles = (settings.get('EnvironmentFile') ?? []).flatMap((path) =>
    linesOf(textAt(files, path.replace(/^-/, ''))),
  );
  const assignments = [
    ...(settings.get('Environment') ?? []).flatMap(splitQuoted),
    ...fromFiles.map((line) => splitQuoted(line).join(' ')),
  ];
  return assignments.flatMap((assignment) => {
    const [, name, value = ''] = /^(\w+)=(.*)$/.exec(assignment) ?? [];
    return name ? [[name, value]] : [];
  });
}

export const spanMs = (value: Bytes | undefined, usual: number): number => parseSpan(value ?? '') ?? usual;
