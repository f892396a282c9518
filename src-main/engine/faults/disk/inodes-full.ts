import { below } from '../../grading/survival.ts';
import { MIB } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { attempt } from '../../world/errno.ts';
import { type Files, filesAsRoot } from '../../world/files/files.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { configuring, noting, writing } from '../props/shell-text.ts';
import { appComplains, COLLEAGUES } from '../props/single-host.ts';
import { giveOwnVolume } from './volumes.ts';

const VOLUME = '/var/spool/shop';
const RESULT = '/var/lib/stock/levels.csv';
const PIECES = 40;
const MINUTES_A_RUN = 2;
/** The volume fills in 100 minutes, so a clean-up must take what is this old. */
const TOO_OLD_MS = 80 * MINUTE;
const WATCHED_MS = 8 * MINUTE;

const scriptFor = (work: string, colleague: string): string => `#!/bin/bash
# Fetches stock levels and applies them in small pieces. The pieces are of no use afterwards.
set -euo pipefail

work=$(mktemp -d ${work}/run.XXXXXX)
# ${colleague}: off for now, I want to look at the pieces
#trap 'rm -rf "$work"' EXIT

seq 1001 ${1000 + PIECES} | split -l 1 - "$work/piece-"
cat "$work"/piece-* > ${RESULT}
`;

/** What one run leaves behind. It stops where the file system does. */
function leaveRun(files: Files, directory: string, time: number): boolean {
  return !attempt(() => {
    files.makeDirectories(directory);
    for (let index = 0; index < PIECES; index++) {
      const path = `${directory}/piece-${String.fromCharCode(97 + Math.floor(index / 26), 97 + (index % 26))}`;
      files.write(path, `${1001 + index}\n`);
      files.setModified(path, time);
    }
    files.setModified(directory, time);
  });
}

export const inodesFull = defineFault({
  name: 'inodes_full',
  fleet: 'single-host',
  params: NO_PARAMS,
  prepare(stage) {
    giveOwnVolume(stage, VOLUME, 'spool', 32 * MIB);
    stage.sh(`install -d -o app -g app ${VOLUME}/scratch
      ${configuring(`[storage]\nscratch = ${VOLUME}/scratch`)}; systemctl restart app`);
  },
  inject(stage) {
    const { world, files, dice } = stage;
    const job = dice.pick(['stock-sync', 'supplier-pull', 'stock-import']);
    const colleague = dice.pick(COLLEAGUES);
    const work = `${VOLUME}/${job}`;
    const script = `/usr/local/bin/${job}.sh`;
    const table = `/etc/cron.d/${job}`;
    const probe = `${work}/run.Zk3q8A`;
    stage.sh(`${writing(script, scriptFor(work, colleague))}; chmod 755 ${script}; ${writing(RESULT, '1001\n')}
      ${writing(table, `*/${MINUTES_A_RUN} * * * * root ${script} 2>&1 | logger -t ${job}\n`)}
      ${noting(`${colleague}: looking into wrong stock levels since 07:00`)}`);
    const began = world.now - 100 * MINUTE;
    files.setModified(script, began);
    for (let time = began; leaveRun(files, `${work}/run.${dice.hex(6)}`, Math.min(time, world.now)); )
      time += MINUTES_A_RUN * MINUTE;
    const shortfall = (later: World, since: number): string | undefined => {
      const host = firstHost(later);
      const { usedInodes = 0, totalInodes = 1 } = host.disk.mounts.get(VOLUME) ?? {};
      const left = below(later, host, VOLUME).filter(([, { kind }]) => kind === 'file');
      const isPruned = !left.some(([path]) => path.startsWith(probe));
      const piles = left.filter(([, { modifiedAt }]) => modifiedAt > since).length > 2 * PIECES;
      if (usedInodes / totalInodes > 0.9) return `${VOLUME} has hardly any inodes left`;
      if (piles && !isPruned) return 'small files are piling up again';
      const updatedAt = filesAsRoot(later, host).peek(RESULT)?.modifiedAt ?? 0;
      return updatedAt > since ? undefined : 'stock levels are no longer updated';
    };
    const prune = `sudo find ${work} -mindepth 1 -delete`;
    return {
      components: [stage.host.name, 'cron'],
      causes: ['disk-full'],
      involves: ['app', 'cron'],
      repair: {
        goal: 'Files can be created and do not pile up, and the scheduled jobs do their work',
        isDone: (later, since) => shortfall(later, since) === undefined,
        shortfall: (later) => shortfall(later, later.now - WATCHED_MS) ?? 'no',
        setWork: (later) => leaveRun(filesAsRoot(later, firstHost(later)), probe, later.now - TOO_OLD_MS),
        returnsWithinMs: WATCHED_MS,
      },
      clues: [
        appComplains(`The app cannot create files in ${VOLUME}: no space left on device`, /create .*No space left/),
        {
          command: `df -h ${VOLUME}; df -i ${VOLUME}`,
          why: 'A file needs blocks and an inode. Running out of either gives the same error.',
          finding: `${VOLUME} has bytes to spare and no inode left`,
          hint: 'There are free bytes. What else does a new file need?',
          sources: ['mounts'],
          line: /100% +\/var\/spool\/shop/,
        },
        {
          command: `sudo du --inodes -d 1 ${VOLUME}`,
          why: 'Count files, not bytes.',
          finding: `Nearly all the files are under ${work}`,
          hint: 'Which directory holds the most files?',
          sources: [`${VOLUME}/`, `stat:${VOLUME}/`],
          line: new RegExp(job),
        },
        {
          command: `cat ${table} ${script}`,
          why: 'Find the writer, or the files will be back.',
          finding: `${colleague} switched off the clean-up in ${script}`,
          hint: 'What makes those files every two minutes, and why does it leave them?',
          sources: [script],
          line: /#trap/,
        },
      ],
      fixHint: 'The old pieces are of no use. Remove them, and see that new ones do not stay.',
      fix: [
        { command: prune, why: 'find -delete copes with more files than fit on a command line.' },
        { command: `sudo sed -i 's/^#trap/trap/' ${script}`, why: 'Each run cleans up after itself again.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `${prune}; echo '*/5 * * * * root find ${work} -mindepth 1 -mmin +30 -delete' | sudo tee -a ${table}`,
        },
        { kind: 'stopgap', command: prune },
        { kind: 'useless', command: `sudo find ${work} -name 'piece-aa' -exec truncate -s 0 {} +` },
        { kind: 'harmful', command: 'sudo rm /srv/uploads/photos-2024.tar' },
      ],
      chain: [
        `${colleague} commented out the clean-up in ${script}, to look at its temporary files.`,
        `Each run left ${PIECES} tiny files, until ${VOLUME} had no inode left.`,
        'The app needs a temporary file there for every cart and checkout.',
      ],
      lesson:
        '"No space left on device" with free bytes means inodes: ext4 fixes their number when it is made. df -i confirms it and du --inodes finds the pile. Deleting or emptying big files does not help. Prune the small ones, then mend what makes them, and alert on inodes as well as bytes.',
    };
  },
});
