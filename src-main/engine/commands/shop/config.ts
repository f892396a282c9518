import { defineCommand } from '../../kernel/command.ts';
import { runProgram } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { StartFailure } from '../../services/service.ts';
import { configOf } from '../../services/shop/microservice.ts';
import type { Role } from '../../services/shop/role.ts';
import { ROLES } from '../../services/shop/roles/index.ts';
import { settingsPath } from '../../services/shop/settings.ts';
import { type Bytes, joinLines, linesOf } from '../../text/bytes.ts';
import { attempt } from '../../world/errno.ts';
import { must } from '../operands.ts';

const keyOf = (line: Bytes): Bytes | undefined => /^[ \t]*(\w+)[ \t]*=/.exec(line)?.[1];

function withSetting(text: Bytes, assignment: Bytes): Bytes {
  const [, key, value] = /^(\w+)=([^\n#]*)$/.exec(assignment) ?? [];
  if (!key) throw new UsageError(`expected KEY=VALUE, not "${assignment}"`);
  const lines = linesOf(text);
  const index = lines.findLastIndex((line) => keyOf(line) === key);
  const comment = /[ \t]+#.*/.exec(lines[index] ?? '')?.[0] ?? '';
  lines[index < 0 ? lines.length : index] = `${key} = ${value}${comment}`;
  return joinLines(lines);
}

function refuseIfBad(role: Role, path: Bytes, text: Bytes): void {
  try {
    configOf(role, path, text);
  } catch (error) {
    throw error instanceof StartFailure ? new CommandError(`${error.message}; nothing was changed`) : error;
  }
}

export const config = defineCommand({
  name: 'config',
  image: 'shop',
  summary: "show a service's settings, or change them and have it reload",
  usage: 'SERVICE [KEY=VALUE]...',
  notes: 'It edits /etc/shop/SERVICE.conf, and refuses a value that the service would refuse.',
  options: {},
  complete(proc, [name]) {
    if (name === undefined) return ROLES.keys();
    const text = attempt(() => proc.files.read(settingsPath(name)));
    return typeof text === 'string' ? linesOf(text).flatMap((line) => keyOf(line) ?? []) : [];
  },
  *run(proc, { operands: [name, ...assignments] }): Run {
    if (name === undefined) throw new UsageError('missing service');
    const role = ROLES.get(name);
    if (!role) throw new CommandError(`no such service: ${name}`);
    const path = settingsPath(name);
    const text = must(path, () => proc.files.read(path));
    if (assignments.length === 0) {
      proc.print(text);
      return 0;
    }
    proc.spend(assignments.length * text.length);
    const changed = assignments.reduce(withSetting, text);
    refuseIfBad(role, path, changed);
    const failure = attempt(() => proc.files.write(path, changed));
    if (failure) throw new CommandError(`${path}: ${failure.message}`);
    proc.print(`${path}: ${assignments.join(' ')}\n`);
    return yield* runProgram(proc, ['sudo', 'systemctl', 'reload', name]);
  },
});
