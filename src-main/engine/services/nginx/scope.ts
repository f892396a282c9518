import type { Bytes } from '../../text/bytes.ts';
import { MIB, parseSize } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { isAddress } from '../../world/network/addresses.ts';
import { parseSpan } from '../systemd/spans.ts';
import type { ErrorPage, Scope } from './model.ts';
import { all, ConfigError, type Directive, first, settingOf } from './syntax.ts';

export const USUAL_SCOPE: Scope = {
  accessLog: '/var/log/nginx/access.log',
  errorLog: '/var/log/nginx/error.log',
  root: '/usr/share/nginx/html',
  index: ['index.html'],
  defaultType: 'text/plain',
  showsVersion: true,
  mostBodyBytes: MIB,
  connectMs: MINUTE,
  readMs: MINUTE,
  proxyVersion: '1.0',
  addedHeaders: [],
  proxyHeaders: [],
  access: [],
  trusted: [],
  addressHeader: 'X-Real-IP',
  errorPages: [],
};

function amountOf(directive: Directive | undefined, parse: (text: Bytes) => number | undefined): number | undefined {
  const amount = directive && parse(directive.args[0] ?? '');
  if (directive && amount === undefined)
    throw new ConfigError(`"${directive.name}" directive invalid value`, directive.where);
  return amount;
}

/** None for an IPv6 network, from which nothing can arrive. */
function networksOf({ args: [text = ''], where }: Directive): string[] {
  if (text === 'all') return ['0.0.0.0/0'];
  if (/^[\da-f]*:[\da-f:]+(\/\d+)?$/i.test(text)) return [];
  const [address = '', bits = '32'] = text.split('/');
  if (!isAddress(address) || !/^([12]?\d|3[012])$/.test(bits))
    throw new ConfigError(`invalid parameter "${text}"`, where);
  return [`${address}/${bits}`];
}

function errorPageOf({ args, where }: Directive): ErrorPage {
  const words = args.slice(0, -1);
  const override = /^=([1-5]\d\d)?$/.test(words.at(-1) ?? '') ? words.pop() : undefined;
  const wrong = words.find((word) => !/^[345]\d\d$/.test(word));
  if (wrong !== undefined) throw new ConfigError(`invalid value "${wrong}"`, where);
  const sentAs = override === undefined ? 'error' : Number(override.slice(1)) || 'page';
  return { statuses: words.map(Number), sentAs, target: args.at(-1) ?? '' };
}

function addedHeaderOf({ args: [name = '', value = '', always], where }: Directive): Scope['addedHeaders'][number] {
  if (always !== undefined && always !== 'always') throw new ConfigError(`invalid parameter "${always}"`, where);
  return { name, value, always: always !== undefined };
}

/** A block that has any item of a list inherits none of it. */
const orInherited = <Item>(own: Item[], outer: Item[]): Item[] => (own.length > 0 ? own : outer);

export function scopeOf(block: readonly Directive[], outer: Scope): Scope {
  const accessLog = settingOf(block, 'access_log') ?? outer.accessLog;
  const tokens = settingOf(block, 'server_tokens');
  const access = block
    .filter(({ name }) => name === 'allow' || name === 'deny')
    .flatMap((rule) => networksOf(rule).map((network) => ({ allows: rule.name === 'allow', network })));
  const proxyHeaders = all(block, 'proxy_set_header').map(({ args: [name = '', value = ''] }): [Bytes, Bytes] => [
    name,
    value,
  ]);
  return {
    accessLog: accessLog === 'off' ? null : accessLog,
    errorLog: settingOf(block, 'error_log') ?? outer.errorLog,
    root: settingOf(block, 'root') ?? outer.root,
    index: first(block, 'index')?.args ?? outer.index,
    defaultType: settingOf(block, 'default_type') ?? outer.defaultType,
    showsVersion: tokens ? tokens === 'on' : outer.showsVersion,
    mostBodyBytes: amountOf(first(block, 'client_max_body_size'), parseSize) ?? outer.mostBodyBytes,
    connectMs: amountOf(first(block, 'proxy_connect_timeout'), parseSpan) ?? outer.connectMs,
    readMs: amountOf(first(block, 'proxy_read_timeout'), parseSpan) ?? outer.readMs,
    proxyVersion: settingOf(block, 'proxy_http_version') ?? outer.proxyVersion,
    addedHeaders: orInherited(all(block, 'add_header').map(addedHeaderOf), outer.addedHeaders),
    proxyHeaders: orInherited(proxyHeaders, outer.proxyHeaders),
    access: orInherited(access, outer.access),
    trusted: orInherited(all(block, 'set_real_ip_from').flatMap(networksOf), outer.trusted),
    addressHeader: settingOf(block, 'real_ip_header') ?? outer.addressHeader,
    errorPages: orInherited(all(block, 'error_page').map(errorPageOf), outer.errorPages),
  };
}
