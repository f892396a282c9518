import { z } from 'zod';
import { listenerAt } from '../../world/network/sockets.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { APP_CONFIG, ERROR_LOG, SITE } from '../props/paths.ts';
import { loadedSites } from '../props/web-tier.ts';
import { type Stage, sudoTrace } from '../stage.ts';

const HTTPS = 'listen 443 ssl; ssl_certificate /etc/ssl/certs/shop.crt; ssl_certificate_key /etc/ssl/private/shop.key;';

function proxiesToListeners(world: World): boolean {
  const host = firstHost(world);
  const locations = loadedSites(world).flatMap((site) => site.locations);
  const peers = locations.flatMap(({ action }) => (action.kind === 'proxy' ? action.peers : []));
  return peers.length > 0 && peers.every((peer) => listenerAt(host, peer));
}

function misdirect(stage: Stage, right: string, wrong: string): void {
  const install = `/usr/bin/install -m 644 /home/deploy/site.conf ${SITE}`;
  const reload = '/usr/bin/systemctl reload nginx';
  if (stage.waitsFor) {
    const edit = `grep -q ${right} ${SITE} && site=$(sed s/${right}/${wrong}/ ${SITE}) && echo "$site" > ${SITE}`;
    stage.strike(
      [edit, sudoTrace('deploy', install), sudoTrace('deploy', reload), 'systemctl reload nginx'].join(' && '),
    );
    return;
  }
  stage.traceSudo('deploy', install);
  stage.files.write(SITE, stage.files.read(SITE).replace(right, wrong));
  stage.traceSudo('deploy', reload);
  stage.sh('systemctl reload nginx');
}

export const upstreamPort = defineFault({
  name: 'upstream_port',
  fleet: 'single-host',
  canWait: true,
  params: z.strictObject({ port: z.int().min(1024).max(65_535).default(9999) }),
  inject(stage, { port }) {
    const right = stage.world.fleet.services.get('app')?.port;
    misdirect(stage, `:${right}`, `:${port}`);
    const edit = `sudo sed -i 's/:${port}/:${right}/' ${SITE}`;
    const rewrite = (listens: string): string =>
      `echo 'server { ${listens} location / { proxy_pass http://127.0.0.1:${right}; } }' | sudo tee ${SITE} && sudo nginx -s reload`;
    return {
      components: ['nginx'],
      causes: ['bad-config'],
      involves: ['nginx'],
      repair: {
        goal: 'nginx reaches the app',
        isDone: proxiesToListeners,
      },
      clues: [
        {
          command: 'tail -n 3 /var/log/nginx/error.log',
          why: 'A 502 is nginx saying that it could not reach what is behind it. Its error log says where it tried.',
          finding: `nginx is trying port ${port}`,
          hint: 'A 502 comes from the proxy. Its error log says what went wrong behind it.',
          sources: [ERROR_LOG],
          line: new RegExp(`:${port}/`),
        },
        {
          command: 'sudo ss -ltnp',
          why: 'See where the app really listens.',
          finding: `The app is well, and listens on port ${right}`,
          hint: 'Is anything listening where nginx knocks? Where does the app listen?',
          sources: ['sockets', APP_CONFIG],
          line: new RegExp(`\\b${right}\\b`),
        },
        {
          command: 'grep -rn proxy_pass /etc/nginx',
          why: 'Find the line that sends nginx there.',
          finding: `${SITE} names port ${port}`,
          hint: 'Where does nginx get that port from?',
          sources: ['/etc/nginx/'],
          line: new RegExp(`:${port}\\b`),
        },
      ],
      fixHint: 'Correct the port in the site file. nginx reads its files only when it is told to.',
      fix: [
        { command: edit, why: 'Point the site at the right port.' },
        {
          command: 'sudo nginx -t && sudo systemctl reload nginx',
          why: 'Test first. A reload drops no connection, and keeps the old settings if the new ones are bad.',
        },
      ],
      moves: [
        { kind: 'fix', command: rewrite(`listen 80; ${HTTPS}`) },
        { kind: 'useless', command: rewrite('listen 80;') },
        { kind: 'useless', command: edit },
        { kind: 'useless', command: 'sudo systemctl restart app' },
        {
          kind: 'useless',
          command: `echo 'proxy_pass http://127.0.0.1:${right};' | sudo tee ${SITE}; sudo systemctl restart nginx`,
        },
        {
          kind: 'useless',
          command: `sudo sed -i 's/proxy_pass.*/return 200 ok;/' ${SITE} && sudo systemctl reload nginx`,
        },
      ],
      chain: [
        `A change to the site file named port ${port} instead of ${right}. The syntax was fine, so the reload went through.`,
        `Nothing listens on port ${port}.`,
        'nginx answers 502 to every customer, while the app sits idle and healthy.',
      ],
      lesson:
        'When the proxy fails and the service behind it is idle, look at the link between them. nginx -t checks syntax, not sense, so follow every reload with a real request. What is on disk is not what is loaded until you reload.',
    };
  },
});
