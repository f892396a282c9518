import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { EXECUTE } from '../../world/files/lookup.ts';
import { handOver, WRAPPER_STATUS } from './launch.ts';

const NULL_OPTION = { flags: '-0 --null', help: 'end each line with a zero byte' };

const listing = (env: ReadonlyMap<string, Bytes>, zero: boolean): Bytes =>
  joinLines(
    [...env].map(([name, value]) => `${name}=${value}`),
    zero ? '\0' : '\n',
  );

export const env = defineCommand({
  name: 'env',
  summary: 'print the environment, or run a program in a changed one',
  usage: '[OPTION]... [NAME=VALUE]... [COMMAND [ARGUMENT]...]',
  options: {
    empty: { flags: '-i --ignore-environment', help: 'start with an empty environment' },
    unset: { flags: '-u --unset', value: 'NAME', repeats: true, help: 'leave out a variable' },
    directory: { flags: '-C --chdir', value: 'DIRECTORY', help: 'run the command there' },
    zero: NULL_OPTION,
  },
  notSimulated: '-S --split-string -v --debug --block-signal --default-signal --ignore-signal --list-signal-handling',
  parsing: 'posix',
  usageStatus: WRAPPER_STATUS,
  *run(proc, { options, operands }): Run {
    const words = operands.slice(Number(operands[0] === '-'));
    const variables = new Map(options.empty || operands[0] === '-' ? [] : proc.env);
    for (const name of options.unset) variables.delete(name);
    const commandAt = words.findIndex((word) => !word.includes('='));
    for (const word of commandAt < 0 ? words : words.slice(0, commandAt)) {
      variables.set(word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1));
    }
    const { directory } = options;
    if (directory !== undefined) {
      if (commandAt < 0) throw new CommandError('must specify command with --chdir (-C)', WRAPPER_STATUS);
      const found = attempt(() => proc.files.find(`${directory}/.`));
      if (found instanceof SystemError || !proc.files.can(found.inode, EXECUTE)) {
        const reason = found instanceof SystemError ? found.message : 'Permission denied';
        throw new CommandError(`cannot change directory to '${directory}': ${reason}`, WRAPPER_STATUS);
      }
      proc.process.cwd = found.path;
    }
    proc.process.env = variables;
    if (commandAt >= 0) return yield* handOver(proc, words.slice(commandAt), (name, reason) => `'${name}': ${reason}`);
    proc.print(listing(variables, options.zero));
    return 0;
  },
});

export const printenv = defineCommand({
  name: 'printenv',
  summary: 'print environment variables',
  usage: '[OPTION]... [NAME]...',
  options: { zero: NULL_OPTION },
  usageStatus: 2,
  *run(proc, { options, operands }): Run {
    const values = operands.flatMap((name) => proc.env.get(name) ?? []);
    proc.print(operands.length === 0 ? listing(proc.env, options.zero) : joinLines(values, options.zero ? '\0' : '\n'));
    return Number(values.length < operands.length);
  },
});
