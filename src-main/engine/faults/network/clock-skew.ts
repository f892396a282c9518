import { z } from 'zod';
import { CHRONY_CONFIG, chronyOn, isSynchronised } from '../../services/chrony.ts';
import { MINUTE } from '../../text/time.ts';
import { hostNamed, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addRunbook } from '../props/install.ts';
import { APP_LOG } from '../props/paths.ts';
import { on } from '../props/shell-text.ts';
import { appOn, onEach, WEB_HOSTS, withEachServer } from '../props/web-tier.ts';
import { startsAtBoot } from '../signs.ts';

const OLD_SERVER = '10.0.0.3';

const RUNBOOK = `# Customers get 401

Orders, carts and checkout need a token from the sign-in provider. A token
is good for five minutes, and the app checks it without calling anyone.

1. If every request is refused, ask the provider whether it changed its keys.
2. If the log says "expired", raise leeway_seconds under [auth] in
   /etc/app.conf and restart the app. This helped last October.
`;

const BREAKS = {
  disabled: {
    note: 'chrony: off while I measure latency, will turn it back on',
    script: 'systemctl disable --now chrony',
    look: 'timedatectl',
    line: /NTP service: inactive|Cannot talk to daemon|chrony\.service; disabled/,
    cause: 'chrony was turned off for a measurement, and stayed off',
    mend: 'sudo systemctl enable --now chrony',
    otherFix: 'sudo timedatectl set-ntp true',
  },
  unheard: {
    note: 'chrony: restored chrony.conf from the old image',
    script: `sed -i 's/ntp.internal/${OLD_SERVER}/' ${CHRONY_CONFIG} && systemctl restart chrony`,
    look: 'chronyc sources',
    line: /\^\? 10\.0\.0\.3|Not synchronised|server 10\.0\.0\.3/,
    cause: `chrony runs, but asks ${OLD_SERVER}, a time server that is long gone`,
    mend: `sudo sed -i 's/${OLD_SERVER}/ntp.internal/' ${CHRONY_CONFIG} && sudo systemctl restart chrony`,
    otherFix: `echo 'pool ntp.internal iburst' | sudo tee -a ${CHRONY_CONFIG} && sudo systemctl restart chronyd`,
  },
};

export const clockSkew = defineFault({
  name: 'clock_skew',
  fleet: 'web-tier',
  params: z.strictObject({
    host: z.enum(WEB_HOSTS),
    sync: z.enum(['disabled', 'unheard']),
    clock: z.enum(['behind', 'ahead']),
  }),
  prepare(stage, { host, sync }) {
    addRunbook(stage, 'signed-out', RUNBOOK);
    noteChange(stage.on(host), BREAKS[sync].note);
    stage.on(host).sh(BREAKS[sync].script);
  },
  inject(stage, { host, sync, clock }) {
    const { look, line, cause, mend, otherFix } = BREAKS[sync];
    const there = stage.on(host);
    const errorMs = stage.dice.between(5 * MINUTE, 9 * MINUTE);
    const minutes = `about ${Math.round(errorMs / MINUTE)} minutes ${clock}`;
    noteChange(there, 'the provider moved this machine to other hardware, no action needed');
    there.host.clockErrorMs = clock === 'ahead' ? errorMs : -errorMs;
    const keepsTime = (world: World): boolean => isSynchronised(chronyOn(world, hostNamed(world, host)));
    return {
      components: [host, appOn(host)],
      causes: ['clock'],
      involves: [appOn(host)],
      repair: {
        goal: 'Every server judges tokens by the right time, and will go on doing so',
        isDone: (world) => keepsTime(world) && startsAtBoot(world, host, 'chrony'),
        shortfall: (world) =>
          keepsTime(world) ? `${host} would stop keeping time at its next boot` : `${host} is not synchronised`,
      },
      clues: [
        {
          command: onEach(WEB_HOSTS, `tail -n 200 ${APP_LOG} | grep ' 401 ' | tail -n 2`),
          why: 'A 401 is no server error, so the panels are green. See who gives them, and why.',
          finding: `Only ${host} refuses tokens, and says that their time is wrong`,
          hint: 'Which status do the failing requests get, and does every server give it?',
          sources: [APP_LOG, 'http'],
          line: /invalid token/,
        },
        {
          command: `${withEachServer('ssh $h date')}; ${on(host, 'timedatectl')}`,
          why: 'The same tokens pass on the other two. What differs may be the clock that they are held against.',
          finding: `The clock of ${host} is ${minutes}, and is not synchronised`,
          hint: 'A token is good between two moments. Do the servers agree on when now is?',
          sources: ['clock'],
          line: /synchronized: no|Not synchronised|Cannot talk to daemon|\^\? /,
        },
        {
          command: on(host, `${look}; tail -n 3 /var/log/deploy.log`),
          why: 'A clock that jumps should be put right within a minute. Find out why this one was not.',
          finding: cause,
          hint: 'What keeps the time on the other servers, and what is it doing on this one?',
          sources: ['clock', 'units', CHRONY_CONFIG],
          line,
        },
      ],
      fixHint: 'Get chrony running on that server with a source that answers. A fresh start lets it step the clock.',
      fix: [
        {
          command: on(host, `${mend} && sleep 8 && chronyc tracking`),
          why: 'Just after a start chrony may step the clock. Later it only slews, which would take over an hour.',
        },
      ],
      moves: [
        { kind: 'fix', command: on(host, otherFix) },
        { kind: 'stopgap', command: `ssh ${host} sudo date -s @$(date +%s)` },
        {
          kind: 'stopgap',
          command: on(
            host,
            String.raw`printf '[auth]\nleeway_seconds = 900\n' | sudo tee -a /etc/app.conf && sudo systemctl restart app`,
          ),
        },
        { kind: 'useless', command: on(host, 'sudo chronyc makestep; sudo systemctl restart app') },
      ],
      chain: [
        `On ${host}, ${cause}. Nothing showed, since the clock was still right.`,
        `The machine was moved to other hardware, and came back ${minutes}.`,
        `Tokens live for five minutes, so ${host} took good ones to be ${clock === 'ahead' ? 'expired' : 'from the future'}, and answered 401.`,
      ],
      lesson:
        'When one server of several rejects tokens or certificates that the others accept, compare their clocks first. A running time daemon proves nothing: look at whether it reaches a source, and alert on the offset. More leeway hides the symptom, and keeps every stolen token good for that much longer.',
    };
  },
});
