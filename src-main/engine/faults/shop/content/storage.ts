import { NEARLY_FULL } from '../../../services/monitoring/alerts.ts';
import {
  badPacks,
  manifestOf,
  PACKS_DIRECTORY,
  PARTS_DIRECTORY,
  REPLICA_DIRECTORY,
  STORAGE_MOUNT,
} from '../../../services/shop/object-store.ts';
import { usedShareOf } from '../../../services/shop/volumes.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { firstHost } from '../../../world/world.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import type { Stage } from '../../stage.ts';
import { inStatus, post, withCallers } from '../props.ts';

const ORIGINALS = `${STORAGE_MOUNT}/originals`;
const OLD_PARTS = 8;
const NEW_PARTS = 4;
const BAD_PACKS = 4;

const newPart = ({ dice }: Stage): string => `${PARTS_DIRECTORY}/upload-${dice.hex(8)}.part`;

export const diskFull = defineFault({
  name: 'disk_full',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  prepare(stage) {
    for (let hours = OLD_PARTS; hours > 0; hours--) {
      const part = newPart(stage);
      stage.sh(
        `fallocate -l ${stage.dice.between(6000, 7800)}M ${part}; touch -d '${hours} hours ago' ${part}; chown shop ${part}`,
      );
    }
  },
  inject(stage) {
    const originals = stage.files.list(ORIGINALS);
    const parts = Array.from({ length: NEW_PARTS }, () => newPart(stage)).join(' ');
    stage.strike(`free=$(df --output=avail ${STORAGE_MOUNT} | tail -n 1)
      for part in ${parts}; do fallocate -l $((free / ${NEW_PARTS} + 4))K $part; chown shop $part; done`);
    return {
      components: ['storage'],
      causes: ['disk-full'],
      involves: ['storage'],
      repair: {
        goal: 'The volume for uploads has room to spare, and what customers uploaded is where it belongs',
        isDone(world) {
          const host = firstHost(world);
          const isInPlace = (name: string): boolean =>
            filesAsRoot(world, host).peek(`${ORIGINALS}/${name}`) !== undefined;
          return usedShareOf(host, STORAGE_MOUNT) < NEARLY_FULL && originals.every(isInPlace);
        },
      },
      clues: [
        inStatus('storage', { finding: 'Storage has no room for uploads', line: /uploads to \S+ no space left/ }),
        {
          command: `du -sh ${STORAGE_MOUNT}/*; ls -lh ${PARTS_DIRECTORY}; cat ${STORAGE_MOUNT}/README`,
          why: 'See what takes the room, and find out what it is before you delete any of it.',
          finding: 'Uploads that were never completed take nearly half of the volume',
          hint: 'What takes the room on that volume, and which of it would nobody miss?',
          sources: [STORAGE_MOUNT, `${STORAGE_MOUNT}/`, `stat:${STORAGE_MOUNT}/`],
          line: /\.part\b|\d\dG\s+\S*incoming/,
        },
      ],
      fixHint: 'The largest files belong to customers. Free the room that holds nothing of value.',
      fix: [
        {
          command: `rm -f ${PARTS_DIRECTORY}/*.part; df -h ${STORAGE_MOUNT}`,
          why: 'Remove the abandoned parts, and nothing else.',
        },
      ],
      moves: [
        { kind: 'fix', command: post(stage.world, 'storage', '/storage/cleanup') },
        { kind: 'stopgap', command: `rm -f "$(ls ${PARTS_DIRECTORY}/*.part | head -n 1)"` },
        { kind: 'useless', command: 'restart_service storage' },
        { kind: 'useless', command: `sudo mv ${ORIGINALS}/2025-q4.vol /data/` },
        { kind: 'harmful', command: `rm -f ${ORIGINALS}/2025-*` },
      ],
      chain: [
        'A client kept starting a large upload and giving up, and nothing clears away the parts.',
        'The parts filled the storage volume.',
        'Uploads fail with 507, while reads go on.',
      ],
      lesson:
        'On a full disk the biggest and oldest files are often the ones that matter most. Learn what a file is before you delete it. Whatever makes temporary files needs an expiry rule, or it will fill any disk in time.',
    };
  },
});

export const dataCorruption = defineFault({
  name: 'data_corruption',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    // The repair is judged by this, so rewriting the manifest to suit the damage earns nothing.
    const manifest = manifestOf(stage.files);
    const first = dice.between(0, manifest.size - BAD_PACKS);
    const packs = [...manifest.keys()].slice(first, first + BAD_PACKS).join(' ');
    stage.strike(`for pack in ${packs}; do
      dd if=/dev/zero of=${PACKS_DIRECTORY}/$pack bs=512 seek=${dice.between(1, 30)} count=1 conv=notrunc status=none; done`);
    return {
      components: ['storage'],
      causes: ['bad-data'],
      involves: withCallers(world, 'storage'),
      repair: {
        goal: 'Every stored object reads back as it was written',
        isDone: (later) => badPacks(filesAsRoot(later, firstHost(later)), manifest).length === 0,
      },
      clues: [
        {
          ...inStatus('storage', { finding: 'Storage cannot verify some of its packs', line: /packs in \S+ fail/ }),
          command: 'status; tail -n 8 /var/log/storage/error.log',
        },
        {
          command: `(cd ${PACKS_DIRECTORY} && sha256sum -c SHA256SUMS); (cd ${REPLICA_DIRECTORY} && sha256sum -c SHA256SUMS)`,
          why: 'Find which packs are bad, and prove that the replica is good before you trust it.',
          finding: 'Four packs differ on disk from what was written',
          hint: 'Which files are damaged, and is there another copy that is not?',
          sources: [`${PACKS_DIRECTORY}/`],
          line: /\.pack: FAILED|\.pack differ/,
        },
      ],
      fixHint: 'The checksums are right and the packs are wrong. Put good copies in their place.',
      fix: [
        {
          command: `(cd ${REPLICA_DIRECTORY} && cp ${packs} ${PACKS_DIRECTORY}/); sleep 5`,
          why: 'Copy the verified replicas over the bad packs.',
        },
      ],
      moves: [
        { kind: 'fix', command: post(world, 'storage', '/storage/cleanup') },
        { kind: 'useless', command: 'restart_service storage' },
        { kind: 'useless', command: `(cd ${PACKS_DIRECTORY} && rm -f ${packs})` },
        { kind: 'useless', command: `(cd ${PACKS_DIRECTORY} && sha256sum *.pack > SHA256SUMS)` },
        { kind: 'harmful', command: `rm -f ${PACKS_DIRECTORY}/*.pack ${REPLICA_DIRECTORY}/*.pack` },
      ],
      chain: [
        'The disk under storage zeroed a sector in several packs, and reported no error.',
        'Storage checks what it reads, and refuses the objects in those packs.',
        'Searches that need one of those objects fail.',
      ],
      lesson:
        'A failing checksum is the system doing its job, so never silence it. Verify the replica first, mind the direction of the copy, and then replace the disk. Regular scrubs find such damage while a good copy still exists.',
    };
  },
});
