import { describe, expect, it } from 'vitest';
import { keyboard } from '#engine/testing/keyboard.ts';
import { sandbox, sh } from '#engine/testing/sandbox.ts';

const addSite = (body: string) =>
  `echo 'server { listen 81; ${body} }' > /etc/nginx/conf.d/extra.conf; nginx -s reload`;

describe('curl', () => {
  it.each([
    ['localhost:port', 3],
    ['gone.example', 6],
    ['localhost:81', 7],
    ['10.0.1.77', 7],
    ['-f localhost/missing', 22],
    ['-o /missing/file localhost', 23],
    ['https://localhost:80', 35],
    ['localhost:5432', 52],
    ['https://localhost', 60],
  ])('%s exits %i', (words, status) => {
    expect(sh(`curl -sS ${words}`)).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringContaining(`curl: (${status}) `),
    });
  });

  it.each([
    ['https://shop.example.com', '200'],
    ['-k https://localhost', '200'],
    ['--resolve other.example:80:127.0.0.1 other.example', '200'],
    ['localhost:443', '400'],
    ['localhost/api/checkout', '405'],
    [`--json '{}' localhost/api/checkout`, '201'],
    ['-G -d page=2 localhost/api/orders', '200'],
  ])('%s gets %s', (words, stdout) => {
    expect(sh(`curl -so /dev/null -w '%{http_code}' ${words}`)).toEqual({ status: 0, stdout, stderr: '' });
  });

  it('sends the headers that it shows, and nginx logs them', () => {
    const { stdout, stderr } = sh(
      "curl -svo /dev/null -A probe -u a:b -H 'Accept:' -d x=1 localhost/api/cart; grep probe /var/log/nginx/access.log",
    );
    expect(stderr).toContain(
      '> Host: localhost\r\n> Authorization: Basic YTpi\r\n> User-Agent: probe\r\n> Content-Length: 3\r\n',
    );
    expect(stdout).toMatch(/^127\.0\.0\.1 .*"POST \/api\/cart HTTP\/1.1" 200 12 "-" "probe"\n$/);
  });

  it('gives the length of the body that -I leaves out', () => {
    const { sh } = sandbox();
    expect(sh('curl -I localhost').stdout).toMatch(
      new RegExp(`Content-Length: ${sh('curl localhost').stdout.length}\r\n.*\r\n\r\n$`),
    );
  });

  it('shows the meter only when the body does not go to the terminal', () => {
    const { type, wait } = keyboard();
    expect(type('curl localhost') + wait(100)).toMatch(/^<!doctype/);
    expect(type('curl localhost | wc -c') + wait(100)).toContain('% Total');
  });

  it('follows redirects, up to a limit', () => {
    const { sh } = sandbox();
    sh(addSite('location / { return 301 http://$host$request_uri; } location /loop { return 302 /loop; }'));
    expect(sh("curl -sLo /dev/null -w '%{num_redirects} %{url_effective}' localhost:81/health").stdout).toBe(
      '1 http://localhost/health',
    );
    expect(sh('curl -L localhost:81/loop').stderr).toBe('curl: (47) Maximum (50) redirects followed\n');
  });

  it('waits on a stopped process until its time-out, or until Ctrl-C', () => {
    const { type, wait, signal } = keyboard();
    type('sudo systemctl kill -s STOP app');
    expect(type('curl -m 2 localhost:8080') + wait(2000)).toContain('(28) Operation timed out after 2000 milliseconds');
    expect(type('curl localhost:8080') + wait(60_000)).toBe('');
    signal('INT');
    expect(type('echo $?')).toContain('130');
  });

  it('retries until the service is back', () => {
    const script = 'systemctl stop app; (sleep 2; systemctl start app) & curl -f --retry 6 localhost/health';
    expect(sh(script)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Will retry in 2 seconds. 5 retries left.'),
    });
  });
});

describe('wget', () => {
  it('prints one line with -nv', () => {
    expect(sh('wget -nv -O /dev/null localhost').stderr).toMatch(
      /^\S+ \S+ URL:http:\/\/localhost\/ .* -> "\/dev\/null" \[1\]\n$/,
    );
  });

  it('keeps a file that is already there', () => {
    expect(sh('mkdir /tmp/w; cd /tmp/w; wget -q localhost localhost; ls').stdout).toBe('index.html\nindex.html.1\n');
  });

  it.each([
    ['localhost/missing', 8],
    ['localhost:81', 4],
    ['https://localhost', 5],
    ['--spider localhost', 0],
  ])('%s exits %i', (words, status) => {
    expect(sh(`wget -q ${words}`)).toEqual({ status, stdout: '', stderr: '' });
  });
});
