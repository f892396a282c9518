import type { Proc } from '../../../kernel/proc.ts';
import { chainShown } from '../../../services/traffic/handshake.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';
import { timeOn } from '../../../world/clock.ts';
import { certificateDate, problemWith, VERIFY_ERRORS } from '../../../world/network/certificates.ts';
import { connect } from '../../../world/network/connect.ts';
import type { Call } from '../web.ts';

/** What `-v` says of the server's certificate. */
export function handshakeLines({ world, host }: Proc, { url, address, verifies }: Call): Bytes[] {
  const name = lowerCase(url.name);
  const connection = connect(world, host, address, url.port, 0);
  const chain = typeof connection === 'string' ? [] : (chainShown(world, connection, name) ?? []);
  const [own] = chain;
  if (!own) return [];
  const problem = problemWith(chain, timeOn(world, host));
  const [code, text] = problem ? VERIFY_ERRORS[problem] : [];
  if (problem && verifies) return [`* SSL certificate problem: ${text}`];
  const lines = [
    '* SSL connection using TLSv1.3 / TLS_AES_256_GCM_SHA384',
    '* Server certificate:',
    `*  subject: CN=${own.subject}`,
    `*  start date: ${certificateDate(own.notBefore)}`,
    `*  expire date: ${certificateDate(own.notAfter)}`,
  ];
  if (verifies && name !== own.subject) return [...lines, `*  subjectAltName does not match ${url.name}`];
  if (verifies) lines.push(`*  subjectAltName: host "${url.name}" matched cert's "${own.subject}"`);
  const verdict = problem ? `result: ${text} (${code}), continuing anyway.` : 'ok.';
  return [...lines, `*  issuer: CN=${own.issuer}`, `*  SSL certificate verify ${verdict}`];
}
