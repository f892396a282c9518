import { app } from '../../services/app/app.ts';
import { instancesOf } from '../../services/service.ts';
import { KIB, MIB } from '../../text/sizes.ts';
import { MINUTE, strftime } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { executable } from '../../world/files/programs.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { APP_LOG } from '../props/paths.ts';

const DEPLOY = '/home/user/scripts/deploy.sh';

function runsSoundBuild(world: World): boolean {
  const running = instancesOf(app, world, firstHost(world));
  return running.length > 0 && running.every(({ daemon }) => !world.builds.get(daemon.build)?.leakBytesPerRequest);
}

export const memoryLeak = defineFault({
  name: 'leaking_release',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { world, files, dice } = stage;
    const sound = stage.running(app).daemon.build;
    const leaking = dice.pick(['2.14.1', '2.14.2', '2.15.0']);
    const kibPerRequest = dice.between(110, 135);
    world.builds.set(leaking, { leakBytesPerRequest: kibPerRequest * KIB });
    files.makeDirectories(`/opt/app/releases/${leaking}/bin`);
    files.write(
      `/opt/app/releases/${leaking}/bin/app`,
      executable({ name: app.program, build: leaking }, 39 * MIB),
      'truncate',
      0o777,
    );
    const deployedAt = strftime('%H:%M', world.now);
    stage.sh(`${DEPLOY} ${leaking}`);
    stage.pass(MINUTE);
    stage.passUntilFiring('HighErrorRate');
    return {
      components: ['app'],
      causes: ['memory-leak', 'bad-release'],
      involves: ['app'],
      repair: {
        goal: 'Memory use is steady',
        isDone: runsSoundBuild,
        shortfall: () => 'it grows with every request',
        returnsWithinMs: 45 * MINUTE,
      },
      clues: [
        {
          command: 'free -m',
          why: 'Everything is slow at once, so look at what everything shares.',
          finding: 'Memory is used up and the host is swapping',
          hint: 'When every route is slow, suspect the host. How are its CPU and memory?',
          sources: ['memory', '/proc/meminfo'],
          line: /Swap|swpd/,
        },
        {
          command: 'ps aux --sort=-rss | head -n 4',
          why: 'Find who holds the memory.',
          finding: 'The app holds most of it',
          hint: 'Which process holds the memory?',
          sources: ['processes'],
          line: /\bapp\b/,
        },
        {
          command: `grep -E 'heap=|version=' ${APP_LOG} | awk 'NR % 5 == 1 || /version/'`,
          why: 'A large heap may be normal. One that only grows is not.',
          finding: `The heap was flat until ${deployedAt} and has grown ever since`,
          hint: 'Has it always been this large? The app logs its heap every minute.',
          sources: [APP_LOG],
          line: /heap=\d{4}MB/,
        },
        {
          command: 'tail -n 3 /var/log/deploy.log',
          why: 'Ask what changed when the growth began.',
          finding: `Release ${leaking} went out at ${deployedAt}`,
          hint: 'What changed when the growth began?',
          sources: [CHANGE_LOG, '/opt/app/', APP_LOG, 'http'],
          line: new RegExp(leaking.replaceAll('.', '\\.')),
        },
      ],
      fixHint:
        'A restart buys time, and the same code will leak again. The release before this one is still on disk, and ~/scripts has a way to switch.',
      fix: [
        {
          command: `~/scripts/deploy.sh ${sound}`,
          why: 'Roll back. The restart frees the memory, and the old release does not leak.',
        },
      ],
      moves: [
        { kind: 'fix', command: 'sudo ln -sfn releases/2.13.4 /opt/app/current && sudo systemctl restart app' },
        { kind: 'stopgap', command: 'sudo systemctl restart app' },
        { kind: 'useless', command: 'sudo systemctl restart nginx' },
        { kind: 'useless', command: `sudo ln -sfn releases/${sound} /opt/app/current` },
      ],
      chain: [
        `Release ${leaking}, deployed at ${deployedAt}, keeps about ${kibPerRequest} KiB for every request.`,
        'The app grew until the host began to swap.',
        'Each request now waits for the disk, so the workers fall behind and the queue fills.',
        'Customers wait for seconds, or are turned away.',
      ],
      lesson:
        'Restart a leaking service at once: it stops the bleeding. But it only resets the clock. Line the growth up with the change log and roll back, and leave the debugging for daylight.',
    };
  },
});
