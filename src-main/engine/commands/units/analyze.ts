import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { findUnitFile, readUnitDefinition, splitQuoted, unknownSettings } from '../../services/systemd/unit-file.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { EXECUTE } from '../../world/files/lookup.ts';
import { baseName } from '../../world/files/paths.ts';

const UNIT_WORK = 500;

/** Reads the unit from disk, as the next daemon-reload would. Warnings alone do not fail it. */
function isSound(proc: Proc, operand: Bytes): boolean {
  const { files } = proc;
  const name = baseName(operand).replace(/\.service$/, '');
  const atPath = files.peek(operand)?.kind === 'file' ? { name, path: operand } : undefined;
  const found = operand.includes('/') ? atPath : findUnitFile(files, name);
  proc.spend(UNIT_WORK);
  if (typeof found !== 'object') {
    proc.printError(`Unit ${name}.service ${found ? 'is masked' : 'not found'}.\n`);
    return false;
  }
  const definition = readUnitDefinition(files, found.name, found.path);
  const linesFor = (key: string): readonly Bytes[] => definition.settings.get(key) ?? [];
  const starts = linesFor('ExecStart').length;
  const errors = ['ExecStartPre', 'ExecStart', 'ExecReload'].flatMap(linesFor).flatMap((line) => {
    const [program = ''] = splitQuoted(line.replace(/^[-+@!:]+/, ''));
    const inode = files.peek(program);
    if (!program.startsWith('/') || (inode && files.can(inode, EXECUTE))) return [];
    return `Command ${program} is not executable: ${inode ? 'Permission denied' : 'No such file or directory'}`;
  });
  if (starts === 0) errors.push('Service has no ExecStart=, ExecStop=, or SuccessAction=. Refusing.');
  if (starts > 1 && linesFor('Type').at(-1) !== 'oneshot')
    errors.push(
      'Service has more than one ExecStart= setting, which is only allowed for Type=oneshot services. Refusing.',
    );
  proc.printError(
    joinLines([
      ...unknownSettings(definition).map((key) => `${found.path}: Key '${key}' is unknown or not simulated, ignoring.`),
      ...errors.map((error) => `${found.name}.service: ${error}`),
    ]),
  );
  return errors.length === 0;
}

export const systemdAnalyze = defineCommand({
  name: 'systemd-analyze',
  summary: 'check unit files',
  usage: 'verify UNIT|FILE...',
  options: {},
  notSimulated: '--user --system --man --no-pager --root --recursive-errors -h',
  complete: (_proc, operands) => (operands.length === 0 ? ['verify'] : undefined),
  *run(proc, { operands: [verb = 'time', ...units] }): Run {
    if (verb !== 'verify') throw new NotSimulated(`the command ${verb}`);
    if (units.length === 0) throw new UsageError('Too few arguments.');
    return units.map((unit) => isSound(proc, unit)).includes(false) ? 1 : 0;
  },
});
