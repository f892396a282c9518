import { wordsOf } from '../../text/bytes.ts';
import { ConfigError, type Directive } from './syntax.ts';
import { checkVariables } from './variables.ts';

export type Context = 'main' | 'events' | 'http' | 'upstream' | 'server' | 'location';

interface Rule {
  contexts: readonly Context[];
  least: number;
  most: number;
}

const WEB: Context[] = ['http', 'server', 'location'];
const MANY = 64;
const SWITCHES = 'sendfile tcp_nopush tcp_nodelay gzip server_tokens proxy_buffering';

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
  ...group('location', ['server', 'location'], 1, 2),
  ...group('return', ['server', 'location'], 1, 2),
  ...group('try_files', ['server', 'location'], 2, MANY),
  ...group('proxy_pass alias', ['location'], 1),
  ...group('internal', ['location'], 0),
  ...group('stub_status', ['location'], 0, 1),
  ...group('access_log', WEB, 1, 3),
  ...group('add_header', WEB, 2, 3),
  ...group('error_page', WEB, 2, MANY),
  ...group('proxy_set_header proxy_buffers', WEB, 2),
  ...group('root allow deny proxy_read_timeout proxy_connect_timeout proxy_send_timeout proxy_http_version', WEB, 1),
  ...group(`${SWITCHES} default_type client_max_body_size client_body_timeout send_timeout keepalive_requests`, WEB, 1),
  ...group('types_hash_max_size proxy_buffer_size real_ip_header set_real_ip_from', WEB, 1),
  ...group('keepalive_timeout proxy_redirect', WEB, 1, 2),
  ...group('index gzip_types', WEB, 1, MANY),
  ...group('ssl_certificate ssl_certificate_key ssl_ciphers ssl_prefer_server_ciphers', ['http', 'server'], 1),
  ...group('ssl_protocols', ['http', 'server'], 1, MANY),
]);

const NOT_SIMULATED = new Set(
  wordsOf(`auth_basic auth_basic_user_file auth_request autoindex break charset client_body_buffer_size client_header_timeout
    env expires geo hash if ip_hash large_client_header_buffers least_conn load_module log_format log_not_found map random
    real_ip_recursive resolver rewrite satisfy server_names_hash_bucket_size set stream sub_filter types zone`),
);
const NOT_SIMULATED_FAMILIES =
  /^(fastcgi_|grpc_|gzip_|limit_|open_file_|ssl_|uwsgi_|proxy_(cache|next_upstream|intercept|hide|ignore|ssl|busy|request|no_cache))/;

const REPEATABLE = new Set(
  wordsOf(`access_log add_header allow deny error_log error_page gzip_types index listen location proxy_redirect
    proxy_set_header return server server_name set_real_ip_from ssl_certificate ssl_certificate_key ssl_protocols upstream`),
);
const WITH_VARIABLES = wordsOf('add_header error_page proxy_set_header return try_files');
const WITHOUT_VARIABLES = wordsOf('access_log alias index proxy_pass root');
const ON_OR_OFF = wordsOf(`${SWITCHES} daemon master_process multi_accept ssl_prefer_server_ciphers`);

const BLOCKS: readonly string[] = ['events', 'http', 'upstream', 'server', 'location'] satisfies Context[];

/** The context that a directive opens, if it is a block. */
export function blockOpenedBy({ name }: Directive, context: Context): Context | undefined {
  return BLOCKS.includes(name) && context !== 'upstream' ? (name as Context) : undefined;
}

function checkValues(directive: Directive): void {
  const { name, args, where } = directive;
  const [value = ''] = args;
  if (WITH_VARIABLES.includes(name)) checkVariables(directive);
  if (WITHOUT_VARIABLES.includes(name) && value.includes('$'))
    throw new ConfigError(`a variable in "${name}" is not simulated`, where);
  if (ON_OR_OFF.includes(name) && value !== 'on' && value !== 'off')
    throw new ConfigError(`invalid value "${value}" in "${name}" directive, it must be "on" or "off"`, where);
  if (name === 'worker_connections' && !/^\d+$/.test(value)) throw new ConfigError(`invalid number "${value}"`, where);
  if (name === 'worker_processes' && !/^(\d+|auto)$/.test(value))
    throw new ConfigError(`"${name}" directive invalid value`, where);
}

export function checkDirective(directive: Directive, context: Context): void {
  const { name, args, children, where } = directive;
  const rule = RULES.get(name);
  if (!rule && (NOT_SIMULATED.has(name) || NOT_SIMULATED_FAMILIES.test(name)))
    throw new ConfigError(`the "${name}" directive is not simulated`, where);
  if (!rule) throw new ConfigError(`unknown directive "${name}"`, where);
  if (!rule.contexts.includes(context)) throw new ConfigError(`"${name}" directive is not allowed here`, where);
  const isBlock = blockOpenedBy(directive, context) !== undefined;
  if (children && !isBlock) throw new ConfigError(`directive "${name}" is not terminated by ";"`, where);
  if (!children && isBlock) throw new ConfigError(`directive "${name}" has no opening "{"`, where);
  const isMiscounted = name === 'server' && isBlock !== (args.length === 0);
  if (isMiscounted || args.length < rule.least || args.length > rule.most) {
    throw new ConfigError(`invalid number of arguments in "${name}" directive`, where);
  }
  if (name === 'location' && context === 'location') throw new ConfigError('a nested location is not simulated', where);
  checkValues(directive);
}

/** Most directives may stand only once in a block. */
export function refuseDuplicates(block: readonly Directive[]): void {
  const seen = new Set<string>();
  for (const { name, where } of block) {
    if (seen.has(name) && !REPEATABLE.has(name)) throw new ConfigError(`"${name}" directive is duplicate`, where);
    seen.add(name);
  }
}
