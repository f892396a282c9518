import { wordsOf } from '../../text/bytes.ts';
import { ConfigError, type Directive } from './syntax.ts';

export type Context = 'main' | 'events' | 'http' | 'upstream' | 'server' | 'location';

interface Rule {
  contexts: readonly Context[];
  least: number;
  most: number;
}

const WEB: Context[] = ['http', 'server', 'location'];
const MANY = 64;

const group = (names: string, contexts: Context[], least: number, most = least): [string, Rule][] =>
  wordsOf(names).map((name) => [name, { contexts, least, most }]);

/** Some of these only tune what is not simulated, such as buffers and ciphers. They are checked and then have no effect. */
const RULES = new Map<string, Rule>([
  ...group('events http', ['main'], 0),
  ...group('user', ['main'], 1, 2),
  ...group('worker_processes pid daemon master_process worker_rlimit_nofile', ['main'], 1),
  ...group('error_log', ['main', ...WEB], 1, 2),
  ...group('worker_connections multi_accept use', ['events'], 1),
  ...group('upstream', ['http'], 1),
  ...group('server', ['http', 'upstream'], 0, MANY),
  ...group('keepalive', ['upstream'], 1),
  ...group('listen server_name', ['server'], 1, MANY),
  ...group('location', ['server'], 1, 2),
  ...group('return', ['server', 'location'], 1, 2),
  ...group('proxy_pass', ['location'], 1),
  ...group('stub_status', ['location'], 0, 1),
  ...group('access_log', WEB, 1, 3),
  ...group('add_header', WEB, 2, 3),
  ...group('proxy_set_header proxy_buffers', WEB, 2),
  ...group('root proxy_read_timeout proxy_connect_timeout proxy_send_timeout proxy_http_version', WEB, 1),
  ...group('sendfile tcp_nopush tcp_nodelay gzip server_tokens default_type client_max_body_size', WEB, 1),
  ...group('types_hash_max_size proxy_buffering proxy_buffer_size real_ip_header set_real_ip_from', WEB, 1),
  ...group('index keepalive_timeout gzip_types proxy_redirect expires', WEB, 1, MANY),
  ...group('ssl_certificate ssl_certificate_key ssl_ciphers ssl_prefer_server_ciphers', ['http', 'server'], 1),
  ...group('ssl_protocols', ['http', 'server'], 1, MANY),
]);

const NOT_SIMULATED = new Set(
  wordsOf(`alias allow auth_basic auth_basic_user_file deny error_page fastcgi_pass geo if ip_hash least_conn limit_conn
    limit_conn_zone limit_req limit_req_zone log_format map proxy_cache proxy_cache_path proxy_next_upstream resolver
    rewrite set stream try_files types uwsgi_pass`),
);

const BLOCKS: readonly string[] = ['events', 'http', 'upstream', 'server', 'location'] satisfies Context[];

/** The context that a directive opens, if it is a block. */
export function blockOpenedBy({ name }: Directive, context: Context): Context | undefined {
  return BLOCKS.includes(name) && context !== 'upstream' ? (name as Context) : undefined;
}

export function checkDirective(directive: Directive, context: Context): void {
  const { name, args, children, where } = directive;
  const rule = RULES.get(name);
  if (NOT_SIMULATED.has(name)) throw new ConfigError(`the "${name}" directive is not simulated`, where);
  if (!rule) throw new ConfigError(`unknown directive "${name}"`, where);
  if (!rule.contexts.includes(context)) throw new ConfigError(`"${name}" directive is not allowed here`, where);
  const isBlock = blockOpenedBy(directive, context) !== undefined;
  if (children && !isBlock) throw new ConfigError(`directive "${name}" is not terminated by ";"`, where);
  if (!children && isBlock) throw new ConfigError(`directive "${name}" has no opening "{"`, where);
  if (args.length < rule.least || args.length > rule.most) {
    throw new ConfigError(`invalid number of arguments in "${name}" directive`, where);
  }
}
