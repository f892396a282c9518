import { decodeBase64, encodeBase64 } from '../../text/base64.ts';
import type { Bytes } from '../../text/bytes.ts';
import { memoizedByParts } from '../../text/memoized.ts';
import { DAY, HOUR, SECOND, strftime } from '../../text/time.ts';
import { Dice } from '../chance.ts';

const LIFETIME_MS = 90 * DAY;
const SIGNATURE_DIGITS = 640;
const KEY_DIGITS = 96;

/** There is no cryptography here. A key is a label, and a certificate names the label of its key. */
export interface Certificate {
  subject: string;
  issuer: string;
  notBefore: number;
  notAfter: number;
  key: string;
  isAuthority: boolean;
}

export type CertificateProblem = 'wrong-certificate' | 'expired-certificate' | 'early-certificate' | 'unknown-issuer';

/** OpenSSL's number and words for each. */
export const VERIFY_ERRORS: Readonly<Record<CertificateProblem, readonly [code: number, text: string]>> = {
  'early-certificate': [9, 'certificate is not yet valid'],
  'expired-certificate': [10, 'certificate has expired'],
  'unknown-issuer': [20, 'unable to get local issuer certificate'],
  'wrong-certificate': [62, 'hostname mismatch'],
};

export const isCertificateProblem = (failure: string): failure is CertificateProblem =>
  Object.hasOwn(VERIFY_ERRORS, failure);

const keyFor = (topic: string): string => new Dice(0, topic).hex(KEY_DIGITS);

const authority = (subject: string, issuer: string, from: number, to: number): Certificate =>
  Object.freeze({
    subject,
    issuer,
    notBefore: Date.UTC(from, 5, 4),
    notAfter: Date.UTC(to, 5, 4),
    key: keyFor(subject),
    isAuthority: true,
  });

/** Every client trusts the root and nothing else. The intermediate signs the sites' certificates. */
export const ROOT = authority('Example Root X1', 'Example Root X1', 2015, 2035);
export const INTERMEDIATE = authority('Example Issuing R3', ROOT.subject, 2024, 2029);

/** It is dated an hour back, for the sake of clients with slow clocks. */
export function issue(subject: string, time: number): Certificate {
  const notBefore = time - (time % SECOND) - HOUR;
  const key = keyFor(`${subject} ${notBefore}`);
  return {
    subject,
    issuer: INTERMEDIATE.subject,
    notBefore,
    notAfter: notBefore + LIFETIME_MS,
    key,
    isAuthority: false,
  };
}

function armoured(label: string, body: Bytes): Bytes {
  return `-----BEGIN ${label}-----\n${encodeBase64(body).replace(/.{1,64}/g, '$&\n')}-----END ${label}-----\n`;
}

function bodiesIn(text: Bytes, label: string): Bytes[] {
  const blocks = text.matchAll(new RegExp(`^-----BEGIN ${label}-----\\r?\\n([^-]*)-----END ${label}-----`, 'gm'));
  return [...blocks].map(([, digits = '']) => decodeBase64(digits.replace(/[\s=]/g, '')));
}

export const signatureOf = memoizedByParts((fields: string, digits: number): string => new Dice(1, fields).hex(digits));

const fieldsOf = ({ subject, issuer, notBefore, notAfter, key, isAuthority }: Certificate): string =>
  [key, subject, issuer, notBefore, notAfter, isAuthority].join('|');

export function certificatePem(certificate: Certificate): Bytes {
  const fields = fieldsOf(certificate);
  return armoured('CERTIFICATE', `${fields}\n${signatureOf(fields, SIGNATURE_DIGITS)}`);
}

const keyPem = ({ key }: Certificate): Bytes => armoured('PRIVATE KEY', key);

export const keyIn = (text: Bytes): string | undefined => bodiesIn(text, 'PRIVATE KEY')[0];

/** In the file's order. One that has been tampered with is not read. */
export function certificatesIn(text: Bytes): Certificate[] {
  return bodiesIn(text, 'CERTIFICATE').flatMap((body) => {
    const [fields = '', signature] = body.split('\n');
    if (signature !== signatureOf(fields, SIGNATURE_DIGITS)) return [];
    const [key = '', subject = '', issuer = '', from, to, isAuthority] = fields.split('|');
    return { subject, issuer, notBefore: Number(from), notAfter: Number(to), key, isAuthority: isAuthority === 'true' };
  });
}

/** What a client whose clock says `time` has against a chain, which begins with the server's own certificate. */
export function problemWith(
  chain: readonly Certificate[],
  time: number,
  name?: string,
): CertificateProblem | undefined {
  const [own] = chain;
  if (!own || (own.issuer !== ROOT.subject && !chain.some(({ subject }) => subject === own.issuer)))
    return 'unknown-issuer';
  if (time < own.notBefore) return 'early-certificate';
  if (time > own.notAfter) return 'expired-certificate';
  return name === undefined || name === own.subject ? undefined : 'wrong-certificate';
}

export const certificateDate = (time: number): string => strftime('%b %e %T %Y GMT', time);

export const PEM_PARTS = ['site', 'key', 'intermediate', 'root'] as const;
export type PemPart = (typeof PEM_PARTS)[number];

export function pemOf(parts: readonly PemPart[], site: Certificate): Bytes {
  const certificates = { site, intermediate: INTERMEDIATE, root: ROOT };
  return parts.map((part) => (part === 'key' ? keyPem(site) : certificatePem(certificates[part]))).join('');
}
