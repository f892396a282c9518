import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, encodeUtf8, trim, wordsOf } from '../../../text/bytes.ts';
import { directoryName } from '../../../world/files/paths.ts';
import type { UnitDefinition } from '../../../world/units.ts';
import { Refusal } from '../../refusal.ts';
import { editText } from '../../system/edit-text.ts';
import { requireRoot, runJobs } from './jobs.ts';
import { fileState, isStale, type Named, namedUnits, reloadUnits, systemdOf } from './lookup.ts';
import type { Request } from './options.ts';

const LOCAL = '/etc/systemd/system';
const ARROW = encodeUtf8('→');
const NOT_INSTALLABLE =
  'The unit files have no installation config (WantedBy=, RequiredBy=, Also=,\nAlias= settings in the [Install] section). This means they are not meant to be enabled or disabled using systemctl.\n';

/** What `set-property` can change in a running unit, and what only takes effect when a process is started. */
const LIVE_SETTINGS: ReadonlyMap<string, RegExp> = new Map([
  ['MemoryMax', /^(\d+(\.\d+)?[KMGT]?|infinity|)$/],
  ['CPUQuota', /^([1-9]\d*%|)$/],
  ['TasksMax', /^([1-9]\d*|infinity|)$/],
]);
const START_SETTINGS = ['LimitNOFILE', 'OOMScoreAdjust', 'Nice', 'User'];

const definitionOf = (proc: Proc, { unit, load }: Named): UnitDefinition | undefined =>
  unit && load === 'loaded' ? systemdOf(proc).definitionOnDisk(unit) : undefined;

function linksOf(id: string, { settings }: UnitDefinition): Bytes[] {
  const listed = (key: string): Bytes[] => (settings.get(key) ?? []).flatMap(wordsOf);
  return [
    ...listed('Alias').map((alias) => `${LOCAL}/${alias}`),
    ...listed('WantedBy').map((target) => `${LOCAL}/${target}.wants/${id}`),
  ];
}

function addLink({ proc, options }: Request, link: Bytes, target: Bytes): void {
  if (proc.files.peek(link, false)) return;
  proc.files.makeDirectories(directoryName(link));
  proc.files.symlink(target, link);
  if (!options.quiet) proc.printError(`Created symlink ${link} ${ARROW} ${target}.\n`);
}

function removeLink({ proc, options }: Request, link: Bytes): void {
  if (proc.files.peek(link, false)?.kind !== 'symlink') return;
  proc.files.unlink(link);
  if (!options.quiet) proc.printError(`Removed "${link}".\n`);
}

function setEnabled(request: Request, named: Named): void {
  const { proc, verb } = request;
  const definition = definitionOf(proc, named);
  if (named.load === 'masked') throw new Refusal(`Failed to ${verb} unit: Unit file ${LOCAL}/${named.id} is masked.`);
  if (!definition) throw new Refusal(`Failed to ${verb} unit: Unit file ${named.id} does not exist.`);
  const links = linksOf(named.id, definition);
  if (links.length === 0) proc.printError(NOT_INSTALLABLE);
  if (verb !== 'enable') for (const link of links) removeLink(request, link);
  if (verb !== 'disable') for (const link of links) addLink(request, link, definition.path);
}

function setMasked(request: Request, { id, load }: Named): void {
  const path = `${LOCAL}/${id}`;
  const isMasked = load === 'masked';
  if (request.verb === 'unmask') {
    if (isMasked) removeLink(request, path);
  } else if (!isMasked && request.proc.files.peek(path, false)) {
    throw new Refusal(`Failed to mask unit: File ${path} already exists.`);
  } else addLink(request, path, '/dev/null');
}

/** enable, disable, reenable, mask and unmask. */
export function* install(request: Request): Run {
  const { proc, verb, options } = request;
  const units = namedUnits(request);
  requireRoot(proc, `${verb} unit`);
  for (const named of units) (verb.endsWith('mask') ? setMasked : setEnabled)(request, named);
  reloadUnits(proc);
  if (!options.now || verb === 'unmask') return 0;
  const words = units.map(({ name }) => name);
  return yield* runJobs({ ...request, words, verb: verb.endsWith('enable') ? 'start' : 'stop' });
}

export function isEnabled(request: Request): number {
  const { proc, options } = request;
  const states = namedUnits(request).map(({ id, name }) => {
    const state = fileState(proc, name);
    if (!state) throw new Refusal(`Failed to get unit file state for ${id}: No such file or directory`);
    if (!options.quiet) proc.print(`${state}\n`);
    return state;
  });
  return states.some((state) => state !== 'disabled' && state !== 'masked') ? 0 : 1;
}

export function cat(request: Request): number {
  const { proc } = request;
  const texts = namedUnits(request).flatMap((named) => {
    if (named.load === 'masked') return `# Unit ${named.id} is masked.\n`;
    const definition = definitionOf(proc, named);
    if (!definition || !named.unit) throw new Refusal(`No files found for ${named.id}.`);
    if (isStale(proc, named.unit))
      proc.printError(`# Warning: ${named.id} changed on disk, the version systemd has loaded is outdated.\n`);
    return [definition.path, ...definition.dropIns].map((path) => `# ${path}\n${proc.files.read(path)}`);
  });
  proc.print(texts.join('\n'));
  return 0;
}

function* editOne({ proc, options }: Request, named: Named): Run<void> {
  const definition = definitionOf(proc, named);
  if (named.load === 'masked') throw new Refusal(`Cannot edit ${named.id}: unit is masked.`);
  if (!definition && !options.force) {
    const advice = `Run 'systemctl edit --force --full ${named.id}' to create a new unit.`;
    throw new Refusal(`No files found for ${named.id}.\n${advice}`);
  }
  const path = options.full ? `${LOCAL}/${named.id}` : `${LOCAL}/${named.id}.d/override.conf`;
  if (!proc.isRoot) throw new Refusal(`Failed to create directories for "${path}": Permission denied`);
  if (!proc.screen) throw new Refusal(`Cannot edit units if not on a tty. Write ${path}, then run daemon-reload.`);
  const source = options.full ? (definition?.path ?? path) : path;
  const text = yield* editText(proc.screen, path, proc.files.peek(source) ? proc.files.read(source) : '');
  if (trim(text) === '') {
    proc.printError(`Editing "${path}" canceled: temporary file is empty.\n`);
    return;
  }
  proc.files.makeDirectories(directoryName(path));
  proc.files.write(path, text);
}

export function* edit(request: Request): Run {
  for (const named of namedUnits(request)) yield* editOne(request, named);
  reloadUnits(request.proc);
  return 0;
}

/** Keeps each limit in a drop-in, where it outlasts a restart, and applies it at once. */
export function setProperty(request: Request): number {
  const { proc } = request;
  const [name = '', ...assignments] = request.words;
  const [named] = namedUnits({ ...request, words: assignments.length > 0 ? [name] : [] });
  requireRoot(proc, `set unit properties on ${named?.id}`);
  if (!named?.unit) throw new Refusal(`Failed to set unit properties on ${name}: Unit ${named?.id} not found.`);
  for (const assignment of assignments) {
    const [key = '', value = ''] = assignment.split('=');
    const form = LIVE_SETTINGS.get(key);
    if (START_SETTINGS.includes(key))
      throw new Refusal(
        `Failed to set unit properties on ${named.id}: Cannot set property ${key}, or unknown property.`,
      );
    if (!form) throw new NotSimulated(`setting ${key}`);
    if (!form.test(value)) throw new Refusal(`Failed to parse ${assignment}`);
    proc.files.makeDirectories(`${LOCAL}/${named.id}.d`);
    proc.files.write(`${LOCAL}/${named.id}.d/50-${key}.conf`, `[Service]\n${assignment}\n`);
  }
  reloadUnits(proc);
  return 0;
}

/** Removes a unit's drop-ins, and a local copy of a unit that a package brought. */
export function revert(request: Request): number {
  const { proc } = request;
  const units = namedUnits(request);
  requireRoot(proc, 'revert unit');
  for (const { id } of units) {
    const folder = `${LOCAL}/${id}.d`;
    const dropIns = proc.files.peek(folder) ? proc.files.list(folder).map((name) => `${folder}/${name}`) : [];
    const isOverridden = proc.files.peek(`/lib/systemd/system/${id}`) && proc.files.peek(`${LOCAL}/${id}`, false);
    for (const path of isOverridden ? [...dropIns, `${LOCAL}/${id}`] : dropIns) {
      proc.files.unlink(path);
      proc.printError(`Removed "${path}".\n`);
    }
    if (proc.files.peek(folder)) proc.files.removeDirectory(folder);
  }
  reloadUnits(proc);
  return 0;
}
