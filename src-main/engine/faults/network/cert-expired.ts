import { z } from 'zod';
import { challengeProblem, renewalOf, renewalPath, saveCertificate } from '../../services/acme.ts';
import { DAY, HOUR, strftime } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { issue } from '../../world/network/certificates.ts';
import { copyWorld, firstHost, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { SITE } from '../props/paths.ts';
import { editSite, loadedSites, RELOAD } from '../props/web-tier.ts';

const RENEWAL_LOG = '/var/log/letsencrypt/letsencrypt.log';
const AGE_AT_EXPIRY_MS = 90 * DAY - HOUR;

const BREAKS = {
  dotfiles: {
    note: 'nginx: refuse paths with a dot directory, after the scan found /.git',
    edit: String.raw`s|^    location / {|    location ~ /\\. {\n        deny all;\n    }\n\n&|`,
    status: 403,
    line: /deny all/,
    cause: 'A rule against dot directories also matched /.well-known, since a regular expression beats a plain prefix.',
    mend: 's|location /.well-known|location ^~ /.well-known|',
    otherFix: `${editSite(String.raw`s|location ~ /\\\. |location ~ /\\.(git\|env) |`)} && sudo certbot renew`,
  },
  webroot: {
    note: 'nginx: serve all static files from /var/www/html',
    edit: 's|root /var/www/acme|root /var/www/html|',
    status: 404,
    line: /root \/var\/www\/html/,
    cause: 'A tidy-up made nginx look for the challenge in /var/www/html, while certbot still put it in /var/www/acme.',
    mend: 's|root /var/www/html|root /var/www/acme|',
    otherFix: 'sudo certbot certonly --webroot -w /var/www/html -d shop.example.com',
  },
};

const isCurrent = (world: World): boolean =>
  loadedSites(world).some(({ chain: [own] }) => own !== undefined && own.notAfter > world.now + DAY);

/** The challenge leaves traces, so it is tried on a copy. */
function wouldRenew(original: World): boolean {
  const world = copyWorld(original);
  const host = firstHost(world);
  const files = filesAsRoot(world, host);
  const { site } = world.fleet.traffic;
  return files.peek(renewalPath(site))?.kind === 'file' && !challengeProblem(world, host, renewalOf(files, site));
}

export const certExpired = defineFault({
  name: 'cert_expired',
  fleet: 'web-tier',
  params: z.strictObject({ broken: z.enum(['dotfiles', 'webroot']) }),
  inject(stage, { broken }) {
    const { world, files, dice } = stage;
    const { note, edit, status, line, cause, mend, otherFix } = BREAKS[broken];
    const { site } = world.fleet.traffic;
    const days = dice.between(36, 55);
    noteChange(stage, note, days * DAY + dice.between(0, 5 * HOUR));
    noteChange(stage, 'logrotate: keep two weeks of nginx logs', dice.between(2 * DAY, 9 * DAY));
    saveCertificate(files, issue(site, world.now - AGE_AT_EXPIRY_MS));
    stage.sh(`sed -i '${edit}' ${SITE} && touch -d '${days} days ago' ${SITE} && kill -HUP $(cat /run/nginx.pid)`);
    for (let ago = 59; ago >= 0; ago--) {
      const time = world.now - (world.now % DAY) + 3 * HOUR - ago * 12 * HOUR;
      const detail = `Invalid response from http://${site}/.well-known/acme-challenge/${dice.hex(24)}: ${status}`;
      const text = `Failed to renew certificate ${site}: Some challenges have failed. Detail: ${detail}`;
      files.write(
        RENEWAL_LOG,
        `${strftime('%F %H:17:04,%3N', time + dice.between(0, 999))}:ERROR:certbot.renewal:${text}\n`,
        'append',
      );
    }
    return {
      components: ['nginx'],
      causes: ['credentials', 'bad-config'],
      involves: ['nginx'],
      repair: {
        goal: 'The certificate is valid, and will be next time too',
        isDone: (now) => isCurrent(now) && wouldRenew(now),
        shortfall: (now) => (isCurrent(now) ? 'the next renewal would fail' : 'no'),
      },
      clues: [
        {
          command: `curl -sS https://${site}/api/products`,
          why: 'Every server looks healthy, so ask as a customer does: by name, and over HTTPS.',
          finding: 'Clients refuse the certificate, which has expired',
          hint: 'The servers see less traffic, not more errors. What does a customer see, at the address that they really use?',
          sources: ['http', 'certbot'],
          line: /has expired|EXPIRED|notAfter=Mar 30|NotAfter: Mar 30/,
        },
        {
          command: `tail -n 2 ${RENEWAL_LOG}`,
          why: 'Renewal is automatic here. Find out why it did not happen.',
          finding: `Every renewal for a month has failed: the authority gets a ${status}`,
          hint: 'Something should have renewed it weeks ago. Did it try?',
          sources: [RENEWAL_LOG, 'certbot'],
          line: /Invalid response/,
        },
        {
          command: `cat ${CHANGE_LOG} ${SITE}`,
          why: 'The authority asks nginx for a file. See what nginx does with that path, and what changed.',
          finding: 'A change to the site file weeks ago keeps the challenge from being served',
          hint: 'Which block of the site file answers the address that the authority asks for?',
          sources: ['/etc/nginx/', 'nginx'],
          line,
        },
      ],
      fixHint: 'Make nginx serve the challenge from where certbot puts it, and then renew.',
      fix: [
        { command: editSite(mend), why: 'Let the challenge through again.' },
        { command: 'sudo certbot renew', why: 'Renew. Its hook reloads nginx, which reads certificates only then.' },
      ],
      moves: [
        { kind: 'fix', command: otherFix },
        {
          kind: 'stopgap',
          command: `sudo cp ${SITE} /tmp/site && ${editSite(mend)} && sudo certbot renew && sudo cp /tmp/site ${SITE} && ${RELOAD}`,
        },
        { kind: 'useless', command: 'sudo certbot renew --force-renewal; sudo systemctl restart nginx' },
        { kind: 'useless', command: editSite('/listen 443/d') },
        { kind: 'harmful', command: 'sudo chmod -R 777 /etc/letsencrypt; sudo certbot renew' },
      ],
      chain: [
        cause,
        'Renewal failed twice a day for a month, into a log that nobody reads.',
        'The certificate ran out. Clients hang up during the handshake, so nginx logs no error and only sees its traffic fall.',
      ],
      lesson:
        'An expired certificate is the last day of a failure that began a month earlier. Mend the renewal as well as the certificate, and prove it with a dry run. Alert on the days left on the certificate that is being served, measured from outside: that one check catches a broken renewal and a forgotten reload alike.',
    };
  },
});
