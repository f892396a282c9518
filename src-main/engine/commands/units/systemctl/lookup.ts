import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { findUnitFile, isEnabled, UNIT_DIRECTORIES } from '../../../services/systemd/unit-file.ts';
import { Systemd } from '../../../services/systemd/units.ts';
import { type Bytes, compareBytes } from '../../../text/bytes.ts';
import { hasWildcards, matchesGlob } from '../../../text/glob.ts';
import { type Files, filesAsRoot } from '../../../world/files/files.ts';
import type { Process } from '../../../world/processes.ts';
import { settingOf, type Unit } from '../../../world/units.ts';
import { Refusal } from '../../refusal.ts';
import type { Request } from './options.ts';

const LOOKUP_WORK = 1000;
const OTHER_KINDS =
  /\.(timer|socket|target|mount|automount|swap|path|slice|scope|device)$|^(systemd-(journald|udevd|logind)|dbus)$/;

/** A name that the player gave, and what systemd knows of it. A unit that was masked while it ran is still there. */
export interface Named {
  name: string;
  /** With `.service`. */
  id: string;
  unit: Unit | undefined;
  load: 'loaded' | 'masked' | 'not-found';
}

export const systemdOf = ({ world, host }: Proc): Systemd => new Systemd(world, host);
const rootFiles = ({ world, host }: Proc): Files => filesAsRoot(world, host);

export function lookUp(proc: Proc, word: Bytes): Named {
  const typed = word.replace(/\.service$/, '');
  if (OTHER_KINDS.test(typed)) throw new NotSimulated(`the unit ${word}`);
  proc.spend(LOOKUP_WORK);
  const found = systemdOf(proc).unit(typed);
  const unit = found === 'masked' ? proc.host.units.get(typed) : found;
  const name = unit?.name ?? typed;
  if (found === 'masked') return { name, id: `${name}.service`, unit, load: found };
  return { name, id: `${name}.service`, unit, load: unit ? 'loaded' : 'not-found' };
}

export function reloadUnits(proc: Proc): void {
  proc.spend(proc.host.units.size * LOOKUP_WORK);
  systemdOf(proc).reloadDefinitions();
}

export function unitFileNames(proc: Proc): string[] {
  const files = rootFiles(proc);
  const names = UNIT_DIRECTORIES.flatMap((path) => (files.peek(path)?.kind === 'directory' ? files.list(path) : []));
  proc.spend(names.length);
  const services = names.filter((name) => name.endsWith('.service')).map((name) => name.replace(/\.service$/, ''));
  return [...new Set(services)].sort(compareBytes);
}

export function allUnits(proc: Proc): Unit[] {
  for (const name of unitFileNames(proc)) if (!OTHER_KINDS.test(name)) lookUp(proc, name);
  return [...proc.host.units.values()].sort((a, b) => compareBytes(a.name, b.name));
}

export const matchesAny = (patterns: readonly Bytes[], name: string): boolean =>
  patterns.length === 0 || patterns.some((glob) => matchesGlob(glob, name) || matchesGlob(glob, `${name}.service`));

/** The units that the operands name, with patterns expanded. */
export function namedUnits({ proc, words }: Request): Named[] {
  if (words.length === 0) throw new Refusal('Too few arguments.');
  return words.flatMap((word) => {
    if (!hasWildcards(word)) return lookUp(proc, word);
    return allUnits(proc).flatMap(({ name }) => (matchesAny([word], name) ? lookUp(proc, name) : []));
  });
}

export function activeState(unit: Unit | undefined): string {
  if (unit?.state === 'active' && unit.controlPid !== null) return 'reloading';
  return unit?.state === 'auto-restart' ? 'activating' : (unit?.state ?? 'inactive');
}

export function subState(unit: Unit | undefined): string {
  if (!unit || unit.state === 'inactive') return 'dead';
  if (unit.state === 'activating') return unit.mainPid === null ? 'start-pre' : 'start';
  if (unit.state !== 'active') return unit.state;
  if (unit.controlPid !== null) return 'reload';
  return unit.mainPid === null ? 'exited' : 'running';
}

/** What `is-enabled` says of a name, if it has a file. */
export function fileState(proc: Proc, name: string): string | undefined {
  const files = rootFiles(proc);
  const file = findUnitFile(files, name);
  if (typeof file !== 'object') return file;
  if (file.name !== name) return 'alias';
  if (isEnabled(files, name)) return 'enabled';
  const { unit } = lookUp(proc, name);
  return unit && systemdOf(proc).definitionOnDisk(unit)?.settings.has('WantedBy') ? 'disabled' : 'static';
}

export const descriptionOf = (unit: Unit): Bytes => settingOf(unit, 'Description') ?? `${unit.name}.service`;

export const membersOf = ({ host }: Proc, unit: Unit): Process[] =>
  [...host.processes.values()].filter((process) => process.unit === unit.name);

export const isStale = (proc: Proc, unit: Unit): boolean =>
  systemdOf(proc).definitionOnDisk(unit)?.text !== unit.definition.text;

export function warnIfStale(proc: Proc, { id, unit, load }: Named): void {
  if (!unit || load !== 'loaded' || !isStale(proc, unit)) return;
  proc.printError(
    `Warning: The unit file, source configuration file or drop-ins of ${id} changed on disk. Run 'systemctl daemon-reload' to reload units.\n`,
  );
}
