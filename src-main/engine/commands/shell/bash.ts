import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { runShell } from '../../shell/start.ts';

export const bash = defineCommand({
  name: 'bash',
  aliases: ['sh'],
  summary: 'the command interpreter',
  usage: '[OPTION]... [-c TEXT | SCRIPT] [ARGUMENT]...',
  options: {
    command: { flags: '-c', help: 'run the first operand as shell text' },
    standardInput: { flags: '-s', help: 'read commands from standard input' },
    interactive: { flags: '-i', help: 'be interactive' },
    login: { flags: '-l --login', help: 'read /etc/profile and ~/.profile first' },
    errexit: { flags: '-e', help: 'exit when a command fails' },
    nounset: { flags: '-u', help: 'treat an unset variable as an error' },
    xtrace: { flags: '-x', help: 'print each command before it runs' },
    noexec: { flags: '-n', help: 'only check the syntax' },
    option: { flags: '-o', value: 'NAME', help: 'set an option of set, such as pipefail' },
    shopt: { flags: '-O', value: 'NAME', help: 'set an option of shopt' },
    noStartup: { flags: '--norc', help: 'do not read ~/.bashrc' },
    noProfile: { flags: '--noprofile', help: 'do not read the profiles' },
  },
  notSimulated: '--posix --rcfile --init-file --restricted --debugger --noediting -b -k -p -r -t',
  notes: 'Here sh is bash too. "help" lists the builtins and programs. coproc and <> on a file are not simulated.',
  parsing: 'raw',
  describeMisuse: ({ flag }) => `bash: ${flag}: invalid option\n`,
  usageStatus: 2,
  run: (proc, { calledAs, operands }): Run => runShell(proc, calledAs, operands),
});
