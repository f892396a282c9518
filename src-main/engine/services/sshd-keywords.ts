import { type Bytes, linesOf, lowerCase, wordsOf } from '../text/bytes.ts';

/** What OpenSSH 9.2 takes when its file is silent, for the settings that an audit asks about. */
export const SSHD_DEFAULTS: Readonly<Record<string, string>> = {
  port: '22',
  usepam: 'no',
  logingracetime: '120',
  maxauthtries: '6',
  maxsessions: '10',
  clientaliveinterval: '0',
  clientalivecountmax: '3',
  permitrootlogin: 'without-password',
  pubkeyauthentication: 'yes',
  passwordauthentication: 'yes',
  kbdinteractiveauthentication: 'yes',
  x11forwarding: 'no',
  strictmodes: 'yes',
  permitemptypasswords: 'no',
  usedns: 'no',
  loglevel: 'INFO',
  maxstartups: '10:30:100',
};

const OTHER_KEYWORDS = `acceptenv addressfamily allowagentforwarding allowgroups allowstreamlocalforwarding
  allowtcpforwarding allowusers authenticationmethods authorizedkeyscommand authorizedkeyscommanduser authorizedkeysfile
  authorizedprincipalscommand authorizedprincipalscommanduser authorizedprincipalsfile banner casignaturealgorithms
  challengeresponseauthentication channeltimeout chrootdirectory ciphers compression debianbanner denygroups denyusers
  disableforwarding exposeauthinfo fingerprinthash forcecommand gatewayports gssapiauthentication
  gssapicleanupcredentials gssapikeyexchange gssapistrictacceptorcheck hostbasedacceptedalgorithms
  hostbasedauthentication hostcertificate hostkey hostkeyagent hostkeyalgorithms ignorerhosts ignoreuserknownhosts
  include ipqos kerberosauthentication kerberosorlocalpasswd kerberosticketcleanup kexalgorithms listenaddress logverbose
  macs match modulifile permitlisten permitopen permittty permittunnel permituserenvironment permituserrc
  persourcemaxstartups persourcenetblocksize pidfile printlastlog printmotd protocol pubkeyacceptedalgorithms
  pubkeyacceptedkeytypes pubkeyauthoptions rekeylimit requiredrsasize revokedkeys setenv subsystem syslogfacility
  tcpkeepalive trustedusercakeys unusedconnectiontimeout versionaddendum x11displayoffset x11uselocalhost xauthlocation`;

const KEYWORDS = new Set([...Object.keys(SSHD_DEFAULTS), ...wordsOf(OTHER_KEYWORDS)]);
const ROOT_LOGINS = wordsOf('yes no prohibit-password without-password forced-commands-only');

function mistakeIn([word = '', value]: readonly Bytes[]): Bytes | undefined {
  const keyword = lowerCase(word);
  if (word === '' || word.startsWith('#')) return undefined;
  if (!KEYWORDS.has(keyword)) return `Bad configuration option: ${word}`;
  if (value === undefined) return `no argument after keyword "${word}"`;
  if (keyword === 'port' && !(/^[1-9]\d*$/.test(value) && Number(value) < 65_536))
    return 'Badly formatted port number.';
  const isSwitch = /^(yes|no)$/.test(SSHD_DEFAULTS[keyword] ?? '');
  const choices = keyword === 'permitrootlogin' ? ROOT_LOGINS : isSwitch ? ['yes', 'no'] : undefined;
  return choices && !choices.includes(lowerCase(value)) ? `unsupported option "${value}".` : undefined;
}

/** The lines for which sshd refuses to start. */
export const mistakesIn = (text: Bytes, path: Bytes): Bytes[] =>
  linesOf(text).flatMap((line, index) => {
    const mistake = mistakeIn(wordsOf(line.replace('=', ' ')));
    return mistake ? `${path}: line ${index + 1}: ${mistake}` : [];
  });
