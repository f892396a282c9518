import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import { type Certificate, certificatesIn } from '../../../world/network/certificates.ts';
import { must } from '../../operands.ts';

export interface Words {
  /** In the order given, which is the order in which `x509` prints. A switch's value is ''. */
  flags: Map<string, Bytes>;
  operands: Bytes[];
}

/** OpenSSL's flags are whole words after one dash. */
export function readWords(given: readonly Bytes[], switches: string, valued: string): Words {
  const words: Words = { flags: new Map(), operands: [] };
  const rest = [...given];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const name = word.replace(/^--?/, '');
    if (name === word) words.operands.push(word);
    else if (wordsOf(switches).includes(name)) words.flags.set(name, '');
    else if (!wordsOf(valued).includes(name)) throw new NotSimulated(`the option ${word}`);
    else if (rest.length === 0) throw new CommandError(`Option ${word} needs a value`);
    else words.flags.set(name, rest.shift() ?? '');
  }
  return words;
}

/** The certificates in a file, or on standard input. There is at least one. */
export function* readCertificates(proc: Proc, path: Bytes | undefined): Run<[Certificate, ...Certificate[]]> {
  const reader = must(`Could not open file or uri for loading certificate from ${path}`, () => proc.open(path ?? '-'));
  const text = yield* reader.all();
  proc.spend(text.length);
  const [first, ...others] = certificatesIn(text);
  if (!first) throw new CommandError(`Could not read certificate from ${path ?? '<stdin>'}`);
  return [first, ...others];
}
