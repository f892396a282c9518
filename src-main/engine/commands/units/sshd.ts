import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { parseSshdConfig, SSHD_CONFIG } from '../../services/sshd.ts';
import { mistakesIn, SSHD_DEFAULTS } from '../../services/sshd-keywords.ts';
import { joinLines } from '../../text/bytes.ts';

const BAD_CONFIG = 255;

export const sshd = defineCommand({
  name: 'sshd',
  summary: "check the SSH server's settings",
  usage: '-t|-T [-f FILE]',
  admin: true,
  options: {
    test: { flags: '-t', help: 'check the settings' },
    dump: { flags: '-T', help: 'check them, and print those of the file and the commonest defaults' },
    file: { flags: '-f', value: 'FILE', help: `read this instead of ${SSHD_CONFIG}` },
  },
  notSimulated: '-4 -6 -C -c -D -d -E -e -g -h -i -o -p -q -u -V',
  notes: 'The server acts on Port, PermitRootLogin, PasswordAuthentication and PubkeyAuthentication.',
  *run(proc, { options: { test, dump, file = SSHD_CONFIG } }): Run {
    if (!test && !dump) throw new NotSimulated('running this program by hand');
    const text = yield* proc.open(file).all();
    proc.spend(text.length);
    const mistakes = mistakesIn(text, file);
    if (mistakes.length > 0) {
      proc.printError(joinLines([...mistakes, `${file}: terminating, ${mistakes.length} bad configuration options`]));
      return BAD_CONFIG;
    }
    if (!proc.isRoot) {
      proc.warn('no hostkeys available -- exiting.');
      return 1;
    }
    if (!dump) return 0;
    const given = parseSshdConfig(text);
    if (given.has('match') || given.has('include')) throw new NotSimulated('-T with Match or Include');
    const settings = new Map([...Object.entries(SSHD_DEFAULTS), ...given]);
    const lines = [...settings].map(([key, value]) => `${key} ${value.replace('prohibit-', 'without-')}`);
    proc.print(joinLines(lines));
    return 0;
  },
});
