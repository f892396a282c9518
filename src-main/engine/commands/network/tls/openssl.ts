import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { HelpWanted } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { encodeBase64 } from '../../../text/base64.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { timeOn } from '../../../world/clock.ts';
import { problemWith, VERIFY_ERRORS } from '../../../world/network/certificates.ts';
import { diceOf } from '../../system/random.ts';
import { sClient } from './s-client.ts';
import { readCertificates, readWords } from './words.ts';
import { x509 } from './x509.ts';

const NOT_VERIFIED = 2;
const BASE64_LINE_BYTES = 48;

/** Only a file's first certificate is checked, and the rest of it is no help. */
function* verify(proc: Proc, words: readonly Bytes[]): Run {
  const { flags, operands } = readWords(words, 'verbose', 'untrusted CAfile verify_hostname');
  const helpers = [];
  for (const flag of ['untrusted', 'CAfile'])
    if (flags.has(flag)) helpers.push(...(yield* readCertificates(proc, flags.get(flag))));
  let status = 0;
  for (const path of operands.length > 0 ? operands : [undefined]) {
    const [own] = yield* readCertificates(proc, path);
    const problem = problemWith([own, ...helpers], timeOn(proc.world, proc.host), flags.get('verify_hostname'));
    if (!problem) {
      proc.print(`${path ?? 'stdin'}: OK\n`);
      continue;
    }
    const [code, text] = VERIFY_ERRORS[problem];
    proc.printError(
      `CN = ${own.subject}\nerror ${code} at 0 depth lookup: ${text}\nerror ${path ?? 'stdin'}: verification failed\n`,
    );
    status = NOT_VERIFIED;
  }
  return status;
}

function* rand(proc: Proc, words: readonly Bytes[]): Run {
  const { flags, operands } = readWords(words, 'hex base64', 'out');
  const [count = ''] = operands;
  if (operands.length !== 1 || !/^[1-9]\d*$/.test(count)) throw new CommandError('rand: Use -help for summary.');
  const dice = diceOf(proc);
  const path = flags.get('out');
  const output = path === undefined ? proc.stream(1) : proc.openToWrite(path, 'truncate');
  for (let left = Number(count); left > 0; left -= BASE64_LINE_BYTES) {
    const size = Math.min(left, BASE64_LINE_BYTES);
    proc.spend(size * 10);
    if (flags.has('hex')) proc.write(output, dice.hex(size * 2) + (size === left ? '\n' : ''));
    else proc.write(output, flags.has('base64') ? `${encodeBase64(dice.bytes(size))}\n` : dice.bytes(size));
    yield;
  }
  return 0;
}

const TOOLS = new Map([
  ['rand', rand],
  ['s_client', sClient],
  ['x509', x509],
  ['verify', verify],
]);

export const openssl = defineCommand({
  name: 'openssl',
  summary: 'look at certificates, in files and as a server shows them',
  usage: 's_client|x509|verify|rand|version [OPTION]...',
  parsing: 'raw',
  options: {},
  notes: `s_client -connect HOST:PORT [-servername NAME] [-showcerts] [-brief] [-verify_hostname NAME] [-verify_return_error]
x509 [-in FILE] [-noout] [-text] [-subject] [-issuer] [-dates] [-enddate] [-serial] [-fingerprint]
     [-ext subjectAltName] [-checkend SECONDS] [-checkhost NAME]
verify [-untrusted FILE] [-CAfile FILE] [-verify_hostname NAME] FILE...
rand [-hex | -base64] [-out FILE] BYTES

s_client hangs up after the handshake, and sends nothing. Making keys and certificates is not simulated.`,
  complete: (_proc, operands) => (operands.length === 0 ? [...TOOLS.keys(), 'version'] : undefined),
  *run(proc, { operands: [name = 'help', ...words] }): Run {
    if (name === 'help' || [name, ...words].includes('-help')) throw new HelpWanted();
    const tool = TOOLS.get(name);
    if (tool) return yield* tool(proc, words);
    if (name !== 'version') throw new NotSimulated(`the command ${name}`);
    proc.print('OpenSSL 3.0.16 11 Feb 2025 (Library: OpenSSL 3.0.16 11 Feb 2025)\n');
    return 0;
  },
});
