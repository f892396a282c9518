import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { type Certificate, certificatesIn, keyIn } from '../../world/network/certificates.ts';
import { type Placed, readSettings } from '../service.ts';
import { ConfigError, type Directive, fromPrefix, settingOf } from './syntax.ts';

function read(placed: Placed, subject: string, path: Bytes): Bytes {
  const text = attempt(() => readSettings(placed, fromPrefix(path)));
  if (text instanceof SystemError)
    throw new ConfigError(`cannot load ${subject} "${path}": BIO_new_file() failed (SSL: ${text.message})`);
  return text;
}

/** Loads the first certificate and key that the directives name. Like nginx, it checks neither dates nor the chain. */
export function chainOf(placed: Placed, directives: readonly Directive[]): Certificate[] {
  const path = settingOf(directives, 'ssl_certificate');
  const keyPath = settingOf(directives, 'ssl_certificate_key');
  if (path === undefined) return [];
  if (keyPath === undefined) throw new ConfigError(`no "ssl_certificate_key" is defined for certificate "${path}"`);
  const chain = certificatesIn(read(placed, 'certificate', path));
  if (!chain[0])
    throw new ConfigError(
      `cannot load certificate "${path}": PEM_read_bio_X509_AUX() failed (SSL: error:0480006C:PEM routines::no start line:Expecting: TRUSTED CERTIFICATE)`,
    );
  const key = keyIn(read(placed, 'certificate key', keyPath));
  if (key === undefined)
    throw new ConfigError(
      `cannot load certificate key "${keyPath}": PEM_read_bio_PrivateKey() failed (SSL: error:1E08010C:DECODER routines::unsupported)`,
    );
  if (key !== chain[0].key)
    throw new ConfigError(
      `SSL_CTX_use_PrivateKey("${keyPath}") failed (SSL: error:05800074:x509 certificate routines::key values mismatch)`,
    );
  return chain;
}
