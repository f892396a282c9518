import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { timeOn } from '../../../world/clock.ts';
import { type Certificate, certificateDate, certificatePem, signatureOf } from '../../../world/network/certificates.ts';
import { readCertificates, readWords } from './words.ts';

const pairs = (digits: string): string => digits.replace(/..(?!$)/g, '$&:');
const serialOf = ({ key }: Certificate): string => signatureOf(`serial ${key}`, 32);

function fullText(certificate: Certificate): Bytes[] {
  const { subject, issuer, notBefore, notAfter, isAuthority } = certificate;
  return [
    'Certificate:',
    '    Data:',
    '        Version: 3 (0x2)',
    '        Serial Number:',
    `            ${pairs(serialOf(certificate))}`,
    '        Signature Algorithm: ecdsa-with-SHA384',
    `        Issuer: CN = ${issuer}`,
    '        Validity',
    `            Not Before: ${certificateDate(notBefore)}`,
    `            Not After : ${certificateDate(notAfter)}`,
    `        Subject: CN = ${subject}`,
    '        Subject Public Key Info:',
    '            Public Key Algorithm: id-ecPublicKey',
    '                Public-Key: (256 bit)',
    '        X509v3 extensions:',
    '            X509v3 Basic Constraints: critical',
    `                CA:${isAuthority ? 'TRUE' : 'FALSE'}`,
    ...alternativeNames(certificate).map((line) => `            ${line}`),
  ];
}

const alternativeNames = ({ subject, isAuthority }: Certificate): Bytes[] =>
  isAuthority ? [] : ['X509v3 Subject Alternative Name: ', `    DNS:${subject}`];

function linesFor(certificate: Certificate, flag: string, value: Bytes, isSha256: boolean): Bytes[] {
  const { subject, issuer, key } = certificate;
  const start = `notBefore=${certificateDate(certificate.notBefore)}`;
  const end = `notAfter=${certificateDate(certificate.notAfter)}`;
  if (flag === 'ext' && value !== 'subjectAltName') throw new NotSimulated(`the extension ${value}`);
  const digest = pairs(signatureOf(key, isSha256 ? 64 : 40)).toUpperCase();
  const lines: Record<string, Bytes[]> = {
    subject: [`subject=CN = ${subject}`],
    issuer: [`issuer=CN = ${issuer}`],
    dates: [start, end],
    startdate: [start],
    enddate: [end],
    serial: [`serial=${serialOf(certificate).toUpperCase()}`],
    fingerprint: [`${isSha256 ? 'sha256' : 'SHA1'} Fingerprint=${digest}`],
    ext: alternativeNames(certificate),
    checkhost: [`Hostname ${value} does${value === subject ? '' : ' NOT'} match certificate`],
    text: fullText(certificate),
  };
  return lines[flag] ?? [];
}

export function* x509(proc: Proc, words: readonly Bytes[]): Run {
  const switches = 'noout subject issuer dates startdate enddate serial fingerprint sha1 sha256 text';
  const { flags, operands } = readWords(words, switches, 'in ext checkend checkhost');
  if (operands.length > 0) throw new CommandError('x509: Use -help for summary.');
  const [certificate] = yield* readCertificates(proc, flags.get('in'));
  proc.print(joinLines([...flags].flatMap(([flag, value]) => linesFor(certificate, flag, value, flags.has('sha256')))));
  const seconds = flags.get('checkend');
  if (seconds === undefined) {
    if (!flags.has('noout')) proc.print(certificatePem(certificate));
    return 0;
  }
  if (!/^-?\d+$/.test(seconds)) throw new CommandError(`x509: Can't parse "${seconds}" as a number`);
  const expires = timeOn(proc.world, proc.host) + Number(seconds) * SECOND >= certificate.notAfter;
  proc.print(`Certificate will ${expires ? '' : 'not '}expire\n`);
  return expires ? 1 : 0;
}
