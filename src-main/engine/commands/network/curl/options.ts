import type { Arguments } from '../../../kernel/options.ts';

export const CURL_OPTIONS = {
  verbose: { flags: '-v --verbose', help: 'show the conversation on standard error' },
  silent: { flags: '-s --silent', help: 'no progress meter and no errors' },
  showError: { flags: '-S --show-error', help: 'show errors even with -s' },
  noMeter: { flags: '--no-progress-meter', help: 'no progress meter' },
  head: { flags: '-I --head', help: 'ask for the headers only' },
  include: { flags: '-i --include', help: 'print the headers before the body' },
  fail: { flags: '-f --fail', help: 'exit 22 without the body on a status of 400 or more' },
  failWithBody: { flags: '--fail-with-body', help: 'the same, but print the body' },
  output: { flags: '-o --output', value: 'FILE', repeats: true, help: 'write the body to a file' },
  remoteName: { flags: '-O --remote-name', help: 'write the body to a file named as in the URL' },
  dumpHeader: { flags: '-D --dump-header', value: 'FILE', help: 'write the headers to a file, or to - for output' },
  writeOut: { flags: '-w --write-out', value: 'FORMAT', help: 'print facts such as %{http_code} and %{time_total}' },
  method: { flags: '-X --request', value: 'METHOD', help: 'the request method' },
  header: { flags: '-H --header', value: 'HEADER', repeats: true, help: 'add or replace a request header' },
  data: { flags: '-d --data --data-ascii', value: 'DATA', help: 'POST this, or @FILE without its line ends' },
  dataBinary: { flags: '--data-binary', value: 'DATA', help: 'POST this, or @FILE as it is' },
  dataRaw: { flags: '--data-raw', value: 'DATA', help: 'POST this, even if it starts with @' },
  dataEncoded: { flags: '--data-urlencode', value: 'DATA', help: 'POST NAME=VALUE with the value escaped' },
  json: { flags: '--json', value: 'DATA', help: 'POST this as JSON' },
  get: { flags: '-G --get', help: 'put the data in the query string' },
  user: { flags: '-u --user', value: 'USER:PASSWORD', help: 'basic authentication' },
  agent: { flags: '-A --user-agent', value: 'NAME', help: 'the User-Agent header' },
  referer: { flags: '-e --referer', value: 'URL', help: 'the Referer header' },
  compressed: { flags: '--compressed', help: 'offer to take a compressed body' },
  follow: { flags: '-L --location', help: 'follow redirects' },
  maxRedirects: { flags: '--max-redirs', value: 'N', help: 'follow at most this many' },
  insecure: { flags: '-k --insecure', help: 'accept any certificate' },
  maxTime: { flags: '-m --max-time', value: 'SECONDS', help: 'give up on a transfer after this long' },
  connectTimeout: { flags: '--connect-timeout', value: 'SECONDS', help: 'give up on connecting after this long' },
  retry: { flags: '--retry', value: 'N', help: 'try again after a time-out or a passing server error' },
  retryDelay: { flags: '--retry-delay', value: 'SECONDS', help: 'wait this long between tries' },
  retryRefused: { flags: '--retry-connrefused', help: 'also try again after a refusal' },
  retryAll: { flags: '--retry-all-errors', help: 'try again after any error' },
  resolve: { flags: '--resolve', value: 'HOST:PORT:ADDRESS', repeats: true, help: 'use this address for a name' },
  url: { flags: '--url', value: 'URL', repeats: true, help: 'a URL to fetch' },
  noGlobs: { flags: '-g --globoff', help: 'take {} and [] in a URL as they are' },
  usual: { flags: '-4 --ipv4 --http1.1 -N --no-buffer -q --disable', help: 'always the case here' },
  noProxy: { flags: '--noproxy', value: 'HOSTS', help: 'reach these directly, as all hosts are here' },
  version: { flags: '-V --version', help: 'print the version' },
} as const;

export type CurlArguments = Arguments<typeof CURL_OPTIONS>;
export type CurlOptions = CurlArguments['options'];

export const CURL_NOT_SIMULATED = `--abstract-unix-socket --alt-svc --anyauth -a --append --aws-sigv4 --basic --cacert
  --capath -E --cert --cert-status --cert-type --ciphers --compressed-ssh -K --config --connect-to -C --continue-at
  -b --cookie -c --cookie-jar --create-dirs --create-file-mode --crlf --crlfile --curves --delegation --digest
  --disable-eprt --disable-epsv --disallow-username-in-url --dns-interface --dns-ipv4-addr --dns-ipv6-addr
  --dns-servers --doh-cert-status --doh-insecure --doh-url --egd-file --engine --etag-compare --etag-save
  --expect100-timeout --fail-early --false-start -F --form --form-escape --form-string --ftp-account
  --ftp-alternative-to-user --ftp-create-dirs --ftp-method --ftp-pasv -P --ftp-port --ftp-pret --ftp-skip-pasv-ip
  --ftp-ssl-ccc --ftp-ssl-ccc-mode --ftp-ssl-control --happy-eyeballs-timeout-ms --haproxy-protocol -h --hostpubmd5
  --hostpubsha256 --hsts --http0.9 -0 --http1.0 --http2 --http2-prior-knowledge --http3 --http3-only
  --ignore-content-length --interface -6 --ipv6 -j --junk-session-cookies --keepalive-time --key --key-type --krb
  --libcurl --limit-rate -l --list-only --local-port --location-trusted --login-options --mail-auth --mail-from
  --mail-rcpt --mail-rcpt-allowfails -M --manual --max-filesize --metalink --negotiate -n --netrc --netrc-file
  --netrc-optional -: --next --no-alpn --no-clobber --no-keepalive --no-npn --no-sessionid --ntlm --ntlm-wb
  --oauth2-bearer --output-dir -Z --parallel --parallel-immediate --parallel-max --pass --path-as-is --pinnedpubkey
  --post301 --post302 --post303 --preproxy -# --progress-bar --proto --proto-default --proto-redir -x --proxy
  --proxy-anyauth --proxy-basic --proxy-cacert --proxy-capath --proxy-cert --proxy-cert-type --proxy-ciphers
  --proxy-crlfile --proxy-digest --proxy-header --proxy-insecure --proxy-key --proxy-key-type --proxy-negotiate
  --proxy-ntlm --proxy-pass --proxy-pinnedpubkey --proxy-service-name --proxy-ssl-allow-beast
  --proxy-ssl-auto-client-cert --proxy-tls13-ciphers --proxy-tlsauthtype --proxy-tlspassword --proxy-tlsuser
  --proxy-tlsv1 -U --proxy-user --proxy1.0 -p --proxytunnel --pubkey -Q --quote --random-file -r --range --rate --raw
  -J --remote-header-name --remote-name-all -R --remote-time --remove-on-error --request-target --retry-max-time
  --sasl-authzid --sasl-ir --service-name --socks4 --socks4a --socks5 --socks5-basic --socks5-gssapi
  --socks5-gssapi-nec --socks5-gssapi-service --socks5-hostname -Y --speed-limit -y --speed-time --ssl
  --ssl-allow-beast --ssl-auto-client-cert --ssl-no-revoke --ssl-reqd --ssl-revoke-best-effort -2 --sslv2 -3 --sslv3
  --stderr --styled-output --suppress-connect-headers --tcp-fastopen --tcp-nodelay -t --telnet-option --tftp-blksize
  --tftp-no-options -z --time-cond --tls-max --tls13-ciphers --tlsauthtype --tlspassword --tlsuser -1 --tlsv1
  --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3 --tr-encoding --trace --trace-ascii --trace-time --unix-socket -T
  --upload-file --url-query -B --use-ascii --xattr`;
