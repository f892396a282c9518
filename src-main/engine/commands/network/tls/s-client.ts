import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { chainShown } from '../../../services/traffic/handshake.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { timeOn } from '../../../world/clock.ts';
import {
  type Certificate,
  certificateDate,
  certificatePem,
  problemWith,
  ROOT,
  VERIFY_ERRORS,
} from '../../../world/network/certificates.ts';
import { NAME_FAILURES } from '../labels.ts';
import { CONNECT_ERRORS, dial } from '../tcp.ts';
import { lookUp } from '../web.ts';
import { readWords } from './words.ts';

type Verdict = readonly [code: number, text: string];

const CIPHER = 'TLS_AES_256_GCM_SHA384';
const ERRNO = { refused: 111, timeout: 110, unreachable: 113 };
const LONE_CERTIFICATE: Verdict = [21, 'unable to verify the first certificate'];

/** In the order in which they are found. The last is the one that is returned. */
function errorsIn(chain: readonly Certificate[], time: number, name: string | undefined): Verdict[] {
  const problem = problemWith(chain, time, name);
  if (!problem) return [];
  return problem === 'unknown-issuer' ? [VERIFY_ERRORS[problem], LONE_CERTIFICATE] : [VERIFY_ERRORS[problem]];
}

function verificationLines(chain: readonly Certificate[], errors: readonly Verdict[]): Bytes[] {
  const [own] = chain;
  const issuer = chain.find(({ subject }) => subject === own?.issuer);
  const at = (depth: number, certificate?: Certificate): Bytes => `depth=${depth} CN = ${certificate?.subject}`;
  return [
    ...(issuer ? [at(2, ROOT), at(1, issuer)] : []).flatMap((line) => [line, 'verify return:1']),
    ...errors.flatMap(([code, text]) => [at(0, own), `verify error:num=${code}:${text}`, 'verify return:1']),
    at(0, own),
    'verify return:1',
  ];
}

function report(chain: readonly Certificate[], own: Certificate, [code, text]: Verdict, showsAll: boolean): Bytes[] {
  const pem = (certificate: Certificate): Bytes => certificatePem(certificate).trimEnd();
  return [
    '---',
    'Certificate chain',
    ...chain.flatMap((each, depth) => [
      ` ${depth} s:CN = ${each.subject}`,
      `   i:CN = ${each.issuer}`,
      '   a:PKEY: id-ecPublicKey, 256 (bit); sigalg: ecdsa-with-SHA384',
      `   v:NotBefore: ${certificateDate(each.notBefore)}; NotAfter: ${certificateDate(each.notAfter)}`,
      ...(showsAll ? [pem(each)] : []),
    ]),
    '---',
    'Server certificate',
    ...(showsAll ? [] : [pem(own)]),
    `subject=CN = ${own.subject}`,
    `issuer=CN = ${own.issuer}`,
    '---',
    code === 0 ? 'Verification: OK' : `Verification error: ${text}`,
    '---',
    `New, TLSv1.3, Cipher is ${CIPHER}`,
    `Verify return code: ${code} (${text})`,
    '---',
  ];
}

export function* sClient(proc: Proc, words: readonly Bytes[]): Run {
  const switches = 'showcerts brief verify_return_error tls1_3 4';
  const { flags, operands } = readWords(words, switches, 'connect servername verify_hostname');
  const [name = '', port = '4433'] = (flags.get('connect') ?? operands[0] ?? 'localhost').split(':');
  if (!/^\d{1,5}$/.test(port)) throw new NotSimulated('a port that is not a number');
  const resolved = yield* lookUp(proc, name || 'localhost');
  if (typeof resolved === 'string') throw new CommandError(`BIO_lookup_ex: ${NAME_FAILURES[resolved]}`);
  const connection = yield* dial(proc, resolved.address, Number(port));
  if (typeof connection === 'string')
    throw new CommandError(`BIO_connect: ${CONNECT_ERRORS[connection]}\nconnect:errno=${ERRNO[connection]}`);
  const chain = chainShown(proc.world, connection, flags.get('servername') ?? name) ?? [];
  const [own] = chain;
  if (!flags.has('brief')) proc.print('CONNECTED(00000003)\n');
  if (!own) throw new CommandError('error:0A00010B:SSL routines:ssl3_get_record:wrong version number');
  const errors = errorsIn(chain, timeOn(proc.world, proc.host), flags.get('verify_hostname'));
  const verdict = errors.at(-1) ?? [0, 'ok'];
  if (!flags.has('brief') || errors.length > 0) proc.printError(joinLines(verificationLines(chain, errors)));
  if (errors.length > 0 && flags.has('verify_return_error'))
    throw new CommandError('error:0A000086:SSL routines:tls_post_process_server_certificate:certificate verify failed');
  const summary = [
    'CONNECTION ESTABLISHED',
    'Protocol version: TLSv1.3',
    `Ciphersuite: ${CIPHER}`,
    `Peer certificate: CN = ${own.subject}`,
    errors.length > 0 ? `Verification error: ${verdict[1]}` : 'Verification: OK',
  ];
  if (flags.has('brief')) proc.printError(joinLines(summary));
  else proc.print(joinLines(report(chain, own, verdict, flags.has('showcerts'))));
  proc.printError('DONE\n');
  return 0;
}
