import { z } from 'zod';
import { SECOND } from '../../text/time.ts';
import { defineFault } from '../fault.ts';
import { installCheck } from '../props/local-check.ts';
import { noting, writing } from '../props/shell-text.ts';
import { fetchAs, readsCheck, STAND_DOWN } from './props.ts';

const ALERT = 'PartnerErrorRatio';
const SITE = 'partners.example.com';
const LOG = '/var/log/nginx/partners.log';
const PARTNER = { address: '192.0.2.44', agent: 'PriceFeed/3.2 (partner 17)' };
const STRAY_PATHS = ['/.env', '/wp-login.php', '/.git/config', '/robots.txt'];

const SERVER = `server {
    listen 80;
    server_name ${SITE};
    access_log ${LOG};

    location / {
        proxy_pass http://127.0.0.1:8080;
        include proxy_params;
    }
}
`;

const CHECK = `#!/bin/bash
# Pages when over 5% of the last 500 requests to the partner API have failed.
tail -n 500 ${LOG} | awk '
  $9 >= 400 { failed++ }
  END {
    percent = NR ? 100 * failed / NR : 0
    printf "%s - %d%% of requests fail\\n", (percent > 5 ? "CRITICAL" : "OK"), percent
    exit (percent > 5 ? 2 : 0)
  }'
`;

export const thinRatio = defineFault({
  name: 'thin_ratio',
  fleet: 'single-host',
  params: z.strictObject({ strays: z.int().min(1).max(STRAY_PATHS.length).default(2) }),
  prepare(stage) {
    stage.sh(`${writing('/etc/nginx/sites-enabled/partners', SERVER)}; systemctl reload nginx`);
    stage.sh(`echo '127.0.0.1 ${SITE}' >> /etc/hosts`);
  },
  inject(stage, { strays }) {
    const { dice } = stage;
    const crawler = { address: `198.51.100.${dice.between(2, 250)}`, agent: 'Mozilla/5.0 zgrab/0.x' };
    const poll = (): void => fetchAs(stage, PARTNER, SITE, '/api/products');
    poll();
    installCheck(stage, { name: ALERT, severity: 'page', summary: 'Over 5% of partner API requests fail' }, CHECK);
    stage.sh(noting('yuki: product texts updated for the spring catalogue'));
    stage.pass(dice.between(4, 9) * 10 * SECOND);
    for (const path of STRAY_PATHS.slice(0, strays)) fetchAs(stage, crawler, SITE, path);
    stage.pass(20 * SECOND);
    poll();
    stage.passUntilFiring(ALERT);
    return {
      components: ['nginx'],
      causes: ['nothing'],
      involves: [],
      clues: [
        readsCheck(
          ALERT,
          'The check takes any 4xx for a failure, and asks for no least number of requests',
          /\$9 >= 400/,
        ),
        {
          command: `cat ${LOG}`,
          why: 'A percentage hides its counts. Look at the requests themselves.',
          finding: `There were ${strays + 2} requests in all. The partner's were served, and a crawler was told 404`,
          hint: 'A share of how many? And whose requests were they?',
          sources: [LOG],
          line: /\b404\b/,
          clears: true,
        },
      ],
      fixHint: STAND_DOWN,
      fix: [],
      moves: [
        { kind: 'useless', command: `sudo iptables -I INPUT -s ${crawler.address} -j DROP` },
        { kind: 'harmful', command: 'sudo systemctl restart nginx app' },
        { kind: 'harmful', command: `sudo truncate -s 0 ${LOG}` },
      ],
      evidence: [LOG],
      chain: [
        'The partner API gets a handful of requests in a morning.',
        'A crawler asked it for what it does not have, and was rightly told 404.',
        'Out of so few requests, that is far over 5%.',
      ],
      lesson:
        'Before you trust a ratio, look at what it was divided by and what it counts as failure. On a quiet service one stray request is an outage on paper. Such an alert needs a least number of requests, or synthetic traffic, and should count only errors that are yours.',
    };
  },
});
