import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { table } from '../../text/table.ts';
import { MOST_OPEN_FILES, USUAL_OPEN_FILES } from '../../world/control-groups.ts';

const asLimit = (word: string | undefined, present: number): number =>
  word === 'unlimited' ? Infinity : word ? Number(word) : present;

export const prlimit = defineCommand({
  name: 'prlimit',
  summary: "show or change a running process's limit on open files",
  usage: '[--pid PID] [--nofile[=SOFT:HARD]]',
  notes: 'Only the limit on open files is simulated.',
  options: {
    pid: { flags: '-p --pid', value: 'PID', help: 'the process' },
    openFiles: { flags: '-n --nofile', value: 'LIMITS', optional: true, help: 'one number for both, or SOFT:HARD' },
  },
  notSimulated: `-c --core -d --data -e --nice -f --fsize -i -l --memlock -m --rss -q -r -s --stack -t --cpu -u --nproc -v --as
    -x -y -o --output --noheadings --raw --verbose -h -V`,
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new NotSimulated('running a command');
    const verb = options.openFiles ? 'set' : 'get';
    const refusal = (reason: string): CommandError =>
      new CommandError(`failed to ${verb} the NOFILE resource limit: ${reason}`);
    const target = options.pid === undefined ? proc.process : proc.host.processes.get(Number(options.pid));
    if (!target) throw refusal('No such process');
    if (!proc.isRoot && target.uid !== proc.process.uid) throw refusal('Operation not permitted');
    const { openFilesLimit: wasSoft, hardOpenFilesLimit: wasHard = USUAL_OPEN_FILES.hard } = target;
    if (!options.openFiles) {
      proc.consulted(`/proc/${target.pid}/limits`);
      const row = ['NOFILE', 'max number of open files', String(wasSoft), String(wasHard), 'files'];
      proc.print(table([['RESOURCE', 'DESCRIPTION', 'SOFT', 'HARD', 'UNITS'], row], 'llrrl'));
      return 0;
    }
    const match = /^=?(\d+|unlimited)?(:(\d+|unlimited)?)?$/.exec(options.openFiles);
    if (!match) throw new CommandError('failed to parse NOFILE limit');
    const soft = asLimit(match[1], wasSoft);
    const hard = match[2] ? asLimit(match[3], wasHard) : soft;
    if (soft > hard) throw new CommandError('the soft limit NOFILE cannot exceed the hard limit');
    if (hard > (proc.isRoot ? MOST_OPEN_FILES : wasHard)) throw refusal('Operation not permitted');
    Object.assign(target, { openFilesLimit: soft, hardOpenFilesLimit: hard });
    proc.changed('process', 'changed the limits of', `${target.name} (${target.pid})`);
    return 0;
  },
});
