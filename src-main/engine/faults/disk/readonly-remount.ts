import { GIB } from '../../text/sizes.ts';
import { HOUR, MINUTE } from '../../text/time.ts';
import { kernelName } from '../../world/files/volumes.ts';
import { logKernel } from '../../world/journal.ts';
import { addProcess } from '../../world/processes.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { SYSTEM_LOGS } from '../props/paths.ts';
import { configuring } from '../props/shell-text.ts';
import { appComplains, runningApp } from '../props/single-host.ts';
import { giveOwnVolume } from './volumes.ts';

const VOLUME = '/srv/uploads';
const INVOICES = `${VOLUME}/invoices`;

export const readonlyRemount = defineFault({
  name: 'readonly_remount',
  fleet: 'single-host',
  params: NO_PARAMS,
  prepare(stage) {
    giveOwnVolume(stage, VOLUME, 'uploads', 64 * GIB, 'errors=remount-ro');
    stage.sh(`install -d -o app -g app ${INVOICES}
      ${configuring(`[storage]\ninvoices = ${INVOICES}`)}; systemctl restart app`);
  },
  inject(stage) {
    const { world, host, dice } = stage;
    const device = host.disk.mounts.get(VOLUME)?.device ?? '';
    const disk = kernelName(device).replace(/\d+$/, '');
    const { pid } = addProcess(world, host, host.processes.get(1), {
      role: 'scenery',
      name: 'less',
      title: 'less photos-2025.list',
      tty: 'pts/4',
      cwd: VOLUME,
      startedAt: world.now - dice.between(14, 40) * HOUR,
    });
    logKernel(world, host, 'err', ' connection1:0: detected conn error (1020)');
    logKernel(
      world,
      host,
      'err',
      `I/O error, dev ${disk}, sector ${dice.between(7e7, 8e7)} op 0x1:(WRITE) flags 0x800 phys_seg 1 prio class 2`,
    );
    stage.pass(MINUTE / 3);
    logKernel(world, host, 'info', `sd 3:0:0:0: [${disk}] Attached SCSI disk`);
    host.disk.damaged = new Map(host.disk.damaged).set(device, world.now);
    const shortfall = (later: World): string | undefined => {
      const { damaged, mounts } = firstHost(later).disk;
      if (damaged?.has(device)) return 'one still has errors';
      if (mounts.get(VOLUME)?.readOnly !== false) return `${VOLUME} is not mounted for writing`;
      return runningApp(later)?.daemon.config['storage.invoices'] ? undefined : 'invoices are no longer kept';
    };
    const unmount = `sudo kill ${pid}; sudo umount ${VOLUME}`;
    return {
      components: [host.name],
      causes: ['bad-data'],
      involves: ['app'],
      repair: unlessFlawed('Every file system is sound and can be written', shortfall),
      clues: [
        appComplains(`The app cannot write invoices: ${VOLUME} is read-only`, /Read-only file system/),
        {
          command: 'sudo dmesg -T | tail -n 8',
          why: 'Nobody remounted it, so ask the kernel.',
          finding: 'The disk dropped out for a moment, and the kernel found the file system damaged',
          hint: 'Who made it read-only, and why? Find out before you undo it.',
          sources: [...SYSTEM_LOGS, 'kernel', '/var/log/kern.log'],
          line: /Remounting filesystem read-only/,
        },
        {
          command: `sudo fuser -vm ${VOLUME}`,
          why: 'It can only be repaired unmounted. See who is using it.',
          finding: 'Only a forgotten pager keeps the file system busy',
          hint: 'A repair needs the file system unmounted. What is in the way?',
          sources: ['open-files'],
          line: /\bless\b/,
        },
      ],
      fixHint: 'The disk is back and the damage is not gone. Unmount the file system, check it, and mount it again.',
      fix: [
        { command: unmount, why: 'Checking a mounted file system would damage it further.' },
        { command: `sudo fsck -y ${device}`, why: 'Its status of 1 means that errors were corrected.' },
        { command: `sudo mount ${VOLUME}`, why: 'It is clean now, and stays writable.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `sudo fuser -km ${VOLUME}; sudo umount ${device}; sudo e2fsck -fp ${device}; sudo mount -a`,
        },
        { kind: 'stopgap', command: `${unmount}; sudo mount ${VOLUME}` },
        {
          kind: 'stopgap',
          command: `sudo install -d -o app /srv/invoices; sudo sed -i 's|${INVOICES}|/srv/invoices|' /etc/app.conf; sudo systemctl restart app`,
        },
        { kind: 'useless', command: `sudo mount -o remount,rw ${VOLUME}` },
        { kind: 'useless', command: `sudo fsck -y ${device}` },
      ],
      chain: [
        `The link to the disk behind ${VOLUME} dropped in the middle of a write.`,
        'The kernel found a damaged bitmap and, as errors=remount-ro asks, stopped all writing.',
        'Every checkout writes an invoice there, so every checkout fails.',
      ],
      lesson:
        'A file system that turns read-only by itself is protecting your data. Read dmesg first. Move the writers elsewhere if you can, then unmount, fsck and mount; mounted again unchecked, it fails at the next touch. If the I/O errors go on, replace the disk, and take a snapshot before any repair.',
    };
  },
});
