import { sshd, visit } from '../services/sshd.ts';
import { MIB } from '../text/sizes.ts';
import { DAY, SECOND } from '../text/time.ts';
import { filler } from '../world/files/content.ts';
import { logKernel } from '../world/journal.ts';
import type { Stage } from './stage.ts';

/** Oddities that are real and harmless. Every host has some, and telling them from the cause is half the job. */
export const DECOYS = {
  failed_logins(stage: Stage): void {
    const server = stage.running(sshd);
    for (let left = 30; left > 0; left--) {
      visit(server, 'root', '10.99.99.5', 'wrong-password');
      stage.pass(stage.dice.between(14, 18) * SECOND);
    }
  },

  old_debug_file({ world, files, dice }: Stage): void {
    const path = '/tmp/old_debug.log';
    files.write(
      path,
      filler(
        'TRACE profiler sample thread=worker-3 frame=render_product_list self_us=412\n',
        dice.between(900, 2100) * MIB,
      ),
    );
    files.setModified(path, world.now - dice.between(20, 60) * DAY);
  },

  slow_interrupt({ world, host, dice }: Stage): void {
    logKernel(world, host, 'warning', `hrtimer: interrupt took ${dice.between(2_000_000, 9_000_000)} ns`);
  },

  colleague_login(stage: Stage): void {
    visit(stage.running(sshd), 'deploy', `10.0.8.${stage.dice.between(100, 140)}`, 'key');
  },
};

export const DECOY_NAMES = Object.keys(DECOYS) as (keyof typeof DECOYS)[];
