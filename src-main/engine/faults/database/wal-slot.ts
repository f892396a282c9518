import { SEGMENT_BYTES } from '../../services/postgres/cluster.ts';
import { DEFAULT_DATA, SERVER_LOG } from '../../services/postgres/config.ts';
import { postgres } from '../../services/postgres/postgres.ts';
import { createSlot, holderOf } from '../../services/postgres/replication/slots.ts';
import { megabytesOf, roomForData, segmentPath } from '../../services/postgres/wal.ts';
import { GIB, MIB } from '../../text/sizes.ts';
import { DAY, SECOND } from '../../text/time.ts';
import { filler } from '../../world/files/content.ts';
import { NOISE } from '../../world/files/gzip.ts';
import type { World } from '../../world/world.ts';
import { defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { on } from '../props/shell-text.ts';
import { isUp } from '../signs.ts';
import type { Stage } from '../stage.ts';
import { askPrimary, at, changeLogSays, PRIMARY, primaryData, psql, serverOn } from './props.ts';

const OWN_SLOT = 'db_2';
const OLD_DUMP = '/var/lib/postgresql/shop-before-upgrade.dump';
/** How long the shop's usual traffic takes to fill a segment. */
const SEGMENT_MS = 85 * SECOND;
const MAKE_ROOM = `sudo mv ${OLD_DUMP} /var/backups/; sudo systemctl start postgres`;

const deadSlotIn = (world: World): string => [...primaryData(world).slots.keys()].findLast(Boolean) ?? '';

/** Lays down the log that a slot has kept since its standby went, up to the last few segments of room. */
function abandonSlot(db: Stage, standby: string): void {
  const { world, files, dice } = db;
  const server = db.running(postgres);
  const { wal } = primaryData(world);
  files.write(OLD_DUMP, filler(NOISE, dice.between(380, 520) * MIB));
  db.sh(`chown postgres: ${OLD_DUMP}; touch -d '212 days ago' ${OLD_DUMP}; mkdir -p /var/backups`);
  const slot = createSlot(server, standby.replace('-', '_'), true);
  const { uid, gid } = files.stat(DEFAULT_DATA);
  const segment = Object.freeze(filler(NOISE, SEGMENT_BYTES));
  const ageMs = (): number => (wal.newest - wal.oldest) * SEGMENT_MS;
  while (roomForData(server) > 14 * SEGMENT_BYTES) {
    const path = segmentPath(DEFAULT_DATA, --wal.oldest);
    files.write(path, segment, 'truncate', 0o600);
    files.chown(path, { uid, gid });
    files.setModified(path, world.now - ageMs());
  }
  slot.restartLsn = wal.oldest * SEGMENT_BYTES + dice.between(1, 9999) * 8;
  noteChange(db, `${standby}: the standby for the reporting trial is shut down for good, and its disks wiped`, ageMs());
  noteChange(db, `${standby}: new standby, for a trial of reporting`, 9 * DAY);
}

function danger(world: World): string | undefined {
  const server = serverOn(world, PRIMARY);
  if (!server) return 'the database is down';
  const most = megabytesOf(server, 'max_slot_wal_keep_size');
  const { slots, wal } = primaryData(world);
  for (const [name, { restartLsn }] of slots) {
    if (restartLsn === null || holderOf(server, name)) continue;
    if (most < 0 || most - (wal.lsn - restartLsn) > roomForData(server))
      return 'the log still grows until it fills the disk';
  }
  return roomForData(server) < GIB ? 'the disk is still nearly full' : undefined;
}

export const walSlot = defineFault({
  name: 'wal_slot',
  fleet: 'web-tier',
  params: NO_PARAMS,
  prepare: (stage) => abandonSlot(stage.on(PRIMARY), stage.dice.pick(['db-3', 'db-4', 'reports-1'])),
  inject(stage) {
    const slot = deadSlotIn(stage.world);
    const drop = (name: string): string => psql(`select pg_drop_replication_slot('${name}')`, 'checkpoint');
    stage.passUntil('the disk is full', () => !isUp(stage.world, 'postgres'));
    return {
      components: ['postgres', PRIMARY],
      causes: ['disk-full', 'replication'],
      involves: ['postgres', 'replica'],
      repair: { ...unlessFlawed('The database has room, and will keep it', danger), returnsWithinMs: 420 * SECOND },
      clues: [
        {
          command: on(PRIMARY, `sudo tail -n 5 ${SERVER_LOG}`),
          why: 'The database is down. Read its last words before you start it.',
          finding: 'PostgreSQL stopped because it could not write its log',
          hint: 'Why did the database stop? It said so as it went.',
          sources: [SERVER_LOG, 'journal', 'units'],
          line: /No space left on device/,
        },
        {
          command: on(
            PRIMARY,
            `df -h /var/lib/postgresql; sudo du -h ${DEFAULT_DATA}/{base,pg_wal} -s; ls -lh /var/lib/postgresql`,
          ),
          why: 'See what fills the volume, and what on it is not the database.',
          finding: 'pg_wal takes nearly all of the volume, and an old dump lies beside it',
          hint: 'What takes the room? And is there anything on that volume that the database does not need?',
          sources: ['mounts', '/var/lib/postgresql/'],
          line: /pg_wal|before-upgrade/,
        },
        {
          command: on(PRIMARY, `sudo ls -l ${DEFAULT_DATA}/pg_replslot`),
          why: 'A server keeps old log only for a reason. Its slots can be listed even while it is down.',
          finding: `There are two replication slots, ${OWN_SLOT} and ${slot}, and only one standby`,
          hint: 'The server recycles its log unless someone may still ask for it. For whom is it keeping this?',
          sources: ['pg_replication_slots', '/var/lib/postgresql/'],
          line: new RegExp(slot),
        },
        changeLogSays(`The standby that used ${slot} is gone for good`, /shut down for good/),
      ],
      fixHint:
        'Free a little room without touching pg_wal, start the server, and drop the slot that nobody uses. The next checkpoint removes the old log.',
      fix: [
        {
          command: on(PRIMARY, MAKE_ROOM),
          why: 'Move what is not the database. Recovery needs only a segment or two.',
        },
        {
          command: askPrimary(
            'select slot_name, active, pg_size_pretty(pg_current_wal_lsn() - restart_lsn) as kept from pg_replication_slots',
          ),
          why: 'Make sure of which slot is dead.',
        },
        {
          command: at(PRIMARY, `${drop(slot)}; df -h /var/lib/postgresql`),
          why: 'Drop it, and let the server itself remove what it no longer needs.',
        },
      ],
      moves: [
        {
          kind: 'fix',
          command: at(
            PRIMARY,
            `${MAKE_ROOM}; ${psql("alter system set max_slot_wal_keep_size = '4GB'", 'select pg_reload_conf()')}`,
          ),
        },
        { kind: 'stopgap', command: on(PRIMARY, MAKE_ROOM) },
        { kind: 'useless', command: on(PRIMARY, 'sudo systemctl restart postgres') },
        {
          kind: 'harmful',
          command: on(PRIMARY, `sudo find ${DEFAULT_DATA}/pg_wal -type f -delete; sudo systemctl start postgres`),
        },
      ],
      chain: [
        `A standby was retired, and its replication slot ${slot} was left on the primary.`,
        'A slot is a promise to keep all the log that its standby has not read, and by default it has no limit.',
        'pg_wal grew until the volume was full. With nowhere to record a commit, PostgreSQL stopped.',
      ],
      lesson:
        'Files in pg_wal look like logs and are data: the newest hold commits that are nowhere else. Make room some other way, find out who keeps them (a slot, a failing archive command), and let the server remove them. Set max_slot_wal_keep_size, so that a lost standby costs you the standby and not the primary, and alert on inactive slots.',
    };
  },
});
