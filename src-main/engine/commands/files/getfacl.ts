import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { eachPath } from '../operands.ts';

const letters = (names: string, bits: number): string =>
  [...names].map((name, index) => (bits & (4 >> index) ? name : '-')).join('');

export const getfacl = defineCommand({
  name: 'getfacl',
  summary: "show a file's access list",
  usage: '[-cp] FILE...',
  options: {
    bare: { flags: '-c --omit-header', help: 'leave out the name, owner and group' },
    absolute: { flags: '-p --absolute-names', help: 'keep a leading slash' },
  },
  notSimulated: '-a --access -d --default -e -E -s -R --recursive -L -P -t --tabular -n --numeric -v -h',
  notes: 'No file has more entries than its mode gives.',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    if (!options.absolute && operands.some((path) => path.startsWith('/')))
      proc.warn("Removing leading '/' from absolute path names");
    return eachPath(proc, operands, (path) => {
      const { mode, uid, gid } = proc.files.stat(path);
      const header = [
        `# file: ${options.absolute ? path : path.replace(/^\/+/, '') || '.'}`,
        `# owner: ${proc.accounts.userName(uid)}`,
        `# group: ${proc.accounts.groupName(gid)}`,
        ...(mode & 0o7000 ? [`# flags: ${letters('sst', mode >> 9)}`] : []),
      ];
      const entries = ['user', 'group', 'other'].map(
        (who, index) => `${who}::${letters('rwx', mode >> (6 - 3 * index))}`,
      );
      proc.consulted(`stat:${proc.files.find(path).path}`);
      proc.print(joinLines([...(options.bare ? [] : header), ...entries, '']));
    });
  },
});
