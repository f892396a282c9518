import { GIB } from '../../text/sizes.ts';
import { DAY } from '../../text/time.ts';
import { fstabOf, uuidOf, volumeNamed } from '../../world/files/volumes.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { SYSTEM_LOGS } from '../props/paths.ts';
import { noting, viaSudo } from '../props/shell-text.ts';
import { COLLEAGUES } from '../props/single-host.ts';
import { isUp } from '../signs.ts';
import { giveOwnVolume } from './volumes.ts';

const DATA = '/var/lib/postgresql';

function mountsAtBoot(world: World): boolean {
  const host = firstHost(world);
  const device = host.disk.mounts.get(DATA)?.device;
  return fstabOf(world, host).some(
    ({ source, path, type, options }) =>
      path === DATA &&
      device !== undefined &&
      volumeNamed(world, host, source)?.device === device &&
      ['ext4', 'auto'].includes(type) &&
      !options.some((option) => option === 'noauto' || option === 'ro'),
  );
}

export const mountMissing = defineFault({
  name: 'mount_missing',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const { device } = giveOwnVolume(stage, DATA, 'pgdata', dice.pick([40, 64, 100]) * GIB, 'defaults,nofail');
    const uuid = uuidOf(world, device);
    const oldUuid = uuidOf(world, 'the old disk');
    const colleague = dice.pick(COLLEAGUES);
    stage.sh(`sed -i s/${uuid}/${oldUuid}/ /etc/fstab
      ${noting(`${colleague}: moving the database to a larger disk, a minute of downtime`)}
      ${viaSudo('systemctl stop postgres')}; ${viaSudo(`umount ${DATA}`)}; ${viaSudo('mount -a')}
      ${viaSudo('systemctl start postgres')} || true
      ${noting(`${colleague}: copy checked, old disk detached, mount -a gave no error`)}`);
    stage.files.setModified('/etc/fstab', world.now - 212 * DAY);
    const start = 'sudo systemctl start postgres';
    return {
      components: [stage.host.name, 'postgres'],
      causes: ['bad-config', 'missing-file'],
      involves: ['postgres', 'app'],
      repair: {
        goal: 'The database has its data, and would have it after a reboot',
        isDone: (later) => isUp(later, 'postgres') && mountsAtBoot(later),
        shortfall: (later) => (isUp(later, 'postgres') ? 'its disk would not be mounted at boot' : 'it is down'),
      },
      clues: [
        {
          command: 'systemctl status postgres',
          why: 'The database is down. Read why before you start it.',
          finding: 'PostgreSQL cannot find its data directory',
          hint: 'Why does the database not start?',
          sources: ['units', ...SYSTEM_LOGS],
          line: /\/var\/lib\/postgresql\/15\/main/,
        },
        {
          command: `sudo ls -la ${DATA}; lsblk -f`,
          why: 'Data rarely vanishes. An empty directory is often a mount point with nothing on it.',
          finding: `${device} is attached and not mounted`,
          hint: 'Before you think of backups: was that directory on a disk of its own? Which disks are there?',
          sources: ['mounts'],
          line: new RegExp(device.slice('/dev/'.length)),
        },
        {
          command: 'cat /etc/fstab',
          why: 'Find out why mount -a passed it over.',
          finding: "fstab names the old disk's UUID, and nofail hides that it is missing",
          hint: 'Compare what should be mounted there with the disks that exist.',
          sources: ['/etc/fstab'],
          line: new RegExp(oldUuid),
        },
      ],
      fixHint: `The data is safe on ${device}. Mount it in a way that outlasts a reboot, then start the database.`,
      fix: [
        { command: `sudo sed -i s/${oldUuid}/${uuid}/ /etc/fstab`, why: 'A new file system has a new UUID.' },
        {
          command: `sudo mount -a && findmnt ${DATA}`,
          why: 'Mounting from fstab proves the line that the next boot will use.',
        },
        { command: start, why: 'Its data is back in place.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `sudo sed -i s/UUID=${oldUuid}/LABEL=pgdata/ /etc/fstab && sudo mount ${DATA} && ${start}`,
        },
        { kind: 'stopgap', command: `sudo mount ${device} ${DATA} && ${start}` },
        { kind: 'useless', command: `sudo mount -a; ${start}` },
        { kind: 'useless', command: `sudo install -d -o postgres -m 700 ${DATA}/15/main; ${start}` },
      ],
      chain: [
        `${colleague} copied the database to a new disk, whose file system has a new UUID.`,
        'fstab still names the old one. With nofail, mount -a passed it over in silence.',
        'PostgreSQL found an empty directory and did not start.',
      ],
      lesson:
        'An empty data directory is usually a missing mount, not lost data. Look at lsblk before you restore or initialise anything: a fresh database on the bare mount point forks your data. Mend fstab and mount from it, so that the next boot is tested too.',
    };
  },
});
