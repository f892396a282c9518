import { expect, it } from 'vitest';
import { scoreOf, start } from '../testing/drills.ts';

const ROLLED_BACK = 'Linked releases/2.14.0 as /opt/app/current and restarted app';
const onEach = (script) => `for h in web-1 web-2 web-3; do ssh $h '${script}'; done`;

it('names the release in the debrief of a rollback', () => {
  expect(scoreOf('bad_release', ['deploy to 2.14.0']).reviews).toMatchObject([{ effect: 'fixed', note: ROLLED_BACK }]);
});

it.each([
  [onEach('cd /opt/app; sudo ln -sfn releases/2.14.0 current; sudo systemctl restart app'), ROLLED_BACK],
  [
    onEach('sudo sed -i s/info/warn/ /etc/app.conf; sudo systemctl restart app'),
    'Wrote /etc/app.conf and restarted app',
  ],
  ['sudo systemctl stop nginx; sudo systemctl start nginx', 'Started nginx'],
  ['deploy restart', 'Restarted app'],
  ['flags set new_footer 1%', 'Set new_footer to 1% in /etc/app.flags'],
  ['sudo tee /etc/motd /var/log/note < /dev/null', 'Created /etc/motd, among other changes'],
  ['echo > /tmp/a; echo > /tmp/b', 'Created /tmp/b, among other changes'],
  ['echo > /tmp/a; rm /tmp/a', 'Removed /tmp/a'],
])('sums up %s as "%s"', (line, text) => {
  const { run, log } = start('bad_release');
  run(line);
  expect(log().filter(({ type, kind }) => type === 'timeline' && kind === 'change')).toMatchObject([{ text }]);
});
