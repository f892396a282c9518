import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sandbox } from '#engine/testing/sandbox.ts';
import { filesAsRoot } from '#engine/world/files/files.ts';

const SITE = '/etc/nginx/sites-enabled/default';
const HTTPS = 'listen 443 ssl; ssl_certificate /etc/ssl/certs/shop.crt; ssl_certificate_key /etc/ssl/private/shop.key;';
const APP = 'proxy_pass http://127.0.0.1:8080;';

function withSite(text: string) {
  const box = sandbox();
  const files = filesAsRoot(box.world, box.host);
  files.write(SITE, text);
  const get = (path: string, flags = '') => box.sh(`curl -s -w ' %{http_code}' ${flags} 'localhost${path}'`).stdout;
  const servedShare = () => {
    const before = { ...box.world.tally };
    box.machine.runUntil(box.world.now + 60_000);
    const served = box.world.tally.served - before.served;
    return served / (served + box.world.tally.failed - before.failed);
  };
  return { ...box, files, get, servedShare };
}

function serving(body: string, before = '') {
  const box = withSite(`${before}\nserver { listen 80; ${HTTPS} ${body} }`);
  expect(box.sh('systemctl reload nginx')).toMatchObject({ status: 0, stderr: '' });
  return box;
}

describe('a mistake in the configuration', () => {
  it.each([
    ['server {\n proxy_read_timout 5s;\n}', 'unknown directive "proxy_read_timout"', 2],
    [
      'server {\n proxy_read_timeout 5s\n location / {}\n}',
      'directive "proxy_read_timeout" is not terminated by ";"',
      3,
    ],
    ['server {\n listen 80;\n', 'unexpected end of file, expecting "}"', 3],
    ['server {\n listen 80\n}', 'unexpected "}"', 3],
    [APP, '"proxy_pass" directive is not allowed here', 1],
    ['server { root /a;\n root /b; }', '"root" directive is duplicate', 2],
    ['server { listen 80;\n listen 80; }', 'a duplicate listen 0.0.0.0:80', 2],
    ['server { listen 99999; }', 'invalid port in "99999" of the "listen" directive', 1],
    ['server { location / { proxy_pass http://nowhere; } }', 'host not found in upstream "nowhere"', 1],
    ['server { location / { proxy_pass 127.0.0.1:8080; } }', 'invalid URL prefix', 1],
    ['server { deny 10.0.0.300; }', 'invalid parameter "10.0.0.300"', 1],
    ['server { gzip yes; }', 'invalid value "yes" in "gzip" directive, it must be "on" or "off"', 1],
    ['server { return 200 $constructor; }', 'unknown "constructor" variable', 1],
    ['upstream app {}', 'no servers are inside upstream', 1],
    ['server { limit_req zone=one; }', 'the "limit_req" directive is not simulated', 1],
    [`include ${SITE};`, 'more than 100 included files', 1],
  ])('%j is named with its line', (text, message, line) => {
    const { stderr, status } = withSite(text).sh('nginx -t');
    expect(stderr).toContain(
      `: ${message} in ${SITE}:${line}\nnginx: configuration file /etc/nginx/nginx.conf test failed\n`,
    );
    expect(status).toBe(1);
  });

  it('includes a backup left in sites-enabled', () => {
    expect(sandbox().sh(`cp ${SITE} ${SITE}.bak; nginx -t`).stderr).toContain(
      `a duplicate default server for 0.0.0.0:80 in ${SITE}.bak:2`,
    );
  });

  it('leaves the old one serving after a reload, and nothing after a restart', () => {
    const { sh, get } = withSite('server {');
    expect(sh('systemctl reload nginx').status).toBe(1);
    expect(get('/')).toMatch(/ 200$/);
    expect(sh('systemctl restart nginx').status).toBe(1);
    expect(get('/')).toBe(' 000');
  });

  it("cannot bind another host's address", () => {
    const { sh } = withSite('server { listen 10.0.1.99:80; }');
    expect(sh('systemctl restart nginx; journalctl -u nginx').stdout).toContain(
      '(99: Cannot assign requested address)',
    );
  });

  it('never crashes the engine', async () => {
    const word = fc.constantFrom(
      ...`/ /api @a = ~ ^~ ( (a+)+$ $uri $uri/ =404 =200 404 502 444 301 all off 0 80 "" 127.0.0.1 10.0.0.0/8 /etc /dev/zero
        /proc/1 http://127.0.0.1 http://127.0.0.1:8080/ https://localhost http://pool http://127.0.0.1:22 __proto__`.split(
        /\s+/,
      ),
    );
    const name = fc.constantFrom(
      ...`return root alias index try_files error_page deny allow proxy_pass proxy_read_timeout proxy_set_header access_log
        error_log include listen internal add_header client_max_body_size`.split(/\s+/),
    );
    const directive = fc
      .tuple(name, fc.array(word, { minLength: 1, maxLength: 2 }))
      .map(([key, args]) => `${key} ${args.join(' ')};`);
    const place = fc.constantFrom('/', '@a', '~ (a+)+$', '= /', '/api');
    const { sh, files } = withSite('');
    let site = new Map<string, string>();
    const textOf = (blocks: typeof site) =>
      `upstream pool { server 127.0.0.1; server 127.0.0.1:1; } server { ${[...blocks].map(([at, body]) => `location ${at} { ${body} }`).join('\n')} }`;
    let loaded = 0;
    await fc.assert(
      fc.property(place, directive, fc.boolean(), (at, text, adds) => {
        const edited = new Map(site).set(at, (adds ? (site.get(at) ?? '') : '') + text);
        files.write(SITE, textOf(edited));
        if (sh('nginx -s reload').status !== 0) return;
        site = edited;
        loaded++;
        expect(sh('curl -sLm 5 localhost/api/x localhost/; sleep 2; systemctl is-active nginx').stdout).toMatch(
          /(?<!in)active\n$/,
        );
      }),
      { seed: 1, numRuns: 600 },
    );
    expect(loaded).toBeGreaterThan(50);
  });
});

describe('locations', () => {
  it('are chosen in the order exact, ^~, pattern, longest prefix', () => {
    const { get } =
      serving(`location / { return 200 short; } location /a/ { return 200 long; } location ^~ /b/ { return 200 firm; }
      location ~* \\.PNG$ { return 200 pattern; } location = /a/x.png { return 200 exact; }`);
    const paths = ['/x', '/a/x', '/a/y.png', '/b/y.png', '/a/x.png', '//%61/x'];
    expect(paths.map((path) => get(path).split(' ')[0])).toEqual(['short', 'long', 'pattern', 'firm', 'exact', 'long']);
  });

  it("serve files from a root with the worker's rights", () => {
    const { get, sh } = serving('root /var/www/html; location / { try_files $uri $uri/ =404; }');
    expect(get('/')).toMatch(/Welcome to nginx.* 200$/s);
    expect(get('/missing')).toMatch(/ 404$/);
    expect(get('/%2e%2e/%2e%2e/%2e%2e/etc/passwd')).toMatch(/ 404$/);
    sh('chmod 600 /var/www/html/index.html');
    expect(get('/index.html')).toMatch(/ 403$/);
    expect(sh('tail /var/log/nginx/error.log').stdout).toContain(
      'open() "/var/www/html/index.html" failed (13: Permission denied)',
    );
  });

  it('fall back on a named location, and stop a cycle', () => {
    const { get, servedShare } = serving(
      `location / { try_files $uri @app; } location @app { ${APP} } location /loop { try_files $uri /loop; }`,
    );
    expect(servedShare()).toBe(1);
    expect(get('/loop')).toMatch(/ 500$/);
  });

  it('show an error page with the status of the error', () => {
    const { get } = serving(
      'error_page 502 /sorry; location / { proxy_pass http://127.0.0.1:1; } location = /sorry { internal; return 200 later; }',
    );
    expect(get('/')).toBe('later 502');
    expect(get('/sorry')).toMatch(/ 404$/);
  });

  it.each(['location / { return 200 ok; }', `location / { try_files /none /; } location = / { ${APP} }`])(
    'serve nobody with an answer to another question: %s',
    (body) => {
      const { get, servedShare } = serving(body);
      expect(get('/api/orders')).toMatch(/ 200$/);
      expect(servedShare()).toBeLessThan(0.25);
    },
  );
});

describe('allow and deny', () => {
  it('turn away the customers of one network, and the log agrees', () => {
    const { servedShare, sh } = serving(`deny 203.0.113.0/24; location / { ${APP} }`);
    expect(servedShare()).toBeCloseTo(2 / 3, 1);
    for (const line of sh('tail -n 500 /var/log/nginx/access.log').stdout.trim().split('\n'))
      expect(line.includes('" 403 ')).toBe(line.startsWith('203.0.113.'));
  });

  it('take the first rule that fits', () => {
    const { get, servedShare } = serving(`location / { allow 127.0.0.1; deny all; ${APP} }`);
    expect(get('/')).toMatch(/ 200$/);
    expect(servedShare()).toBe(0);
  });
});

describe('upstreams', () => {
  const pool = (members: string) => serving('location / { proxy_pass http://pool; }', `upstream pool { ${members} }`);

  it.each(['server 127.0.0.1:1; server 127.0.0.1:8080;', 'server 127.0.0.1:8080 backup; server 127.0.0.1:1;'])(
    'fail over: %s',
    (members) => {
      const { servedShare, sh } = pool(members);
      expect(servedShare()).toBe(1);
      expect(sh('tail -n 1 /var/log/nginx/error.log').stdout).toContain('upstream: "http://127.0.0.1:1/');
    },
  );

  it('share requests by weight', () => {
    const { servedShare } = pool(
      'server 127.0.0.1:8080 weight=3; server 127.0.0.1:81; } server { listen 81; return 503;',
    );
    expect(servedShare()).toBeCloseTo(0.75, 1);
  });

  it('give 502 when every server is down', () => {
    expect(pool('server 127.0.0.1:8080 down;').get('/')).toMatch(/ 502$/);
  });

  it('give 504 after the connect time-out', () => {
    const { sh } = serving(`location / { proxy_connect_timeout 2s; ${APP} }`);
    sh('iptables -I INPUT -p tcp --dport 8080 -j DROP');
    expect(sh("curl -so /dev/null -w '%{http_code} %{time_total}' localhost").stdout).toMatch(/^504 2\.0/);
  });

  it('run out of connections when a site proxies to itself', () => {
    const { get, sh, servedShare } = pool('server 127.0.0.1; server localhost:80;');
    expect(get('/')).toMatch(/ 500$/);
    expect(servedShare()).toBe(0);
    expect(sh('tail -n 1 /var/log/nginx/error.log').stdout).toContain('worker_connections are not enough');
  });
});
