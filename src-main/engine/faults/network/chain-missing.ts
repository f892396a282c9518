import { z } from 'zod';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { certificatePem, INTERMEDIATE, issue, pemOf, problemWith, ROOT } from '../../world/network/certificates.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { editSite, loadedSites, RELOAD } from '../props/web-tier.ts';

const CERTIFICATE = '/etc/ssl/certs/shop.crt';
const KEY = '/etc/ssl/private/shop.key';

export const chainMissing = defineFault({
  name: 'chain_missing',
  fleet: 'single-host',
  params: z.strictObject({ bundled: z.enum(['nothing', 'root']) }),
  inject(stage, { bundled }) {
    const { world, files, dice } = stage;
    const { site } = world.fleet.traffic;
    const order = `/home/deploy/order-${dice.between(410_000, 899_999)}`;
    const renewed = issue(site, world.now);
    const issuer = `${order}/ExampleIssuingR3.crt`;
    const own = `${order}/${site}.crt`;
    files.makeDirectories(order);
    files.write(own, certificatePem(renewed));
    files.write(issuer, certificatePem(INTERMEDIATE));
    files.write(`${order}/ExampleRootX1.crt`, certificatePem(ROOT));
    files.write(CERTIFICATE, pemOf(bundled === 'root' ? ['site', 'root'] : ['site'], renewed));
    files.write(KEY, pemOf(['key'], renewed));
    noteChange(stage, `new certificate and key, from ${order}; padlock is fine in Chrome`);
    stage.traceSudo('deploy', `/usr/bin/tee ${CERTIFICATE}`);
    stage.traceSudo('deploy', '/usr/bin/systemctl reload nginx');
    stage.sh(`chown -R deploy: ${order}; systemctl reload nginx`);
    return {
      components: ['nginx'],
      causes: ['credentials', 'bad-config'],
      involves: ['nginx'],
      repair: {
        goal: 'Every client can verify the site',
        isDone: (now) => loadedSites(now).some(({ chain }) => !problemWith(chain, now.now, site)),
      },
      clues: [
        {
          command: `curl -sS https://${site}/`,
          why: 'Orders, carts and checkout go over HTTPS. curl is as strict as the mobile app.',
          finding: 'A client that is not a browser cannot verify the certificate',
          hint: 'The failing requests are in no log, so they fail before they are made. Try the site as the mobile app would.',
          sources: ['http'],
          line: /local issuer|known issuer|verify the first/,
        },
        {
          command: `openssl s_client -connect ${site}:443 </dev/null 2>/dev/null | grep -E '^ +([0-9] s|i):'`,
          why: 'List what the server sends. The issuer (i) of each must be the subject (s) of the next.',
          finding: "The certificate that signed the site's own is not sent",
          hint: 'The dates and the name are right. Who signed the certificate, and how is a client to know them?',
          sources: ['http', CERTIFICATE],
          line: /CN ?= ?Example Issuing/,
        },
        {
          command: `tail -n 1 /var/log/deploy.log; ls ${order}`,
          why: 'Find what the authority delivered.',
          finding: "The certificate was replaced by hand, and the intermediate was left in the order's folder",
          hint: 'When was the certificate replaced, and what came with it?',
          sources: [CHANGE_LOG, '/home/deploy/'],
          line: /order-\d+|ExampleIssuing/,
        },
      ],
      fixHint: "nginx sends exactly what is in the certificate file: first the site's own, then the intermediate.",
      fix: [
        {
          command: `cat ${own} ${issuer} | sudo tee ${CERTIFICATE} >/dev/null`,
          why: 'Your own first, then its issuer. Clients have the root.',
        },
        { command: RELOAD, why: 'nginx reads certificates only when it loads its settings.' },
        { command: `curl -sSI https://${site}/ | head -n 1`, why: 'Check with the client that failed.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `cat ${own} ${issuer} | sudo tee /etc/ssl/certs/full.pem && ${editSite('s|shop.crt|full.pem|')}`,
        },
        { kind: 'useless', command: `cat ${issuer} ${own} | sudo tee ${CERTIFICATE}; ${RELOAD}` },
        { kind: 'useless', command: `sudo cp ${own} ${CERTIFICATE}; sudo systemctl restart nginx` },
        { kind: 'useless', command: `cat ${own} ${issuer} | sudo tee ${CERTIFICATE}` },
      ],
      chain: [
        `A new certificate was installed ${bundled === 'root' ? 'with the root in place of' : 'without'} the intermediate that signed it.`,
        'Browsers fetch or remember a missing intermediate, so the check by eye passed.',
        'The mobile app and API clients do not. They hang up during the handshake, and appear in no log.',
      ],
      lesson:
        'When only some clients fail, ask what they have in common. A browser is the most forgiving TLS client there is, so it proves little: after any change of certificate, check with curl or openssl s_client, and read the chain from your own certificate up to a root.',
    };
  },
});
