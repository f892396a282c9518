import { instancesOf } from '../../services/service.ts';
import { allowedStreams, datanode } from '../../services/three-dc/hdfs/datanode.ts';
import { namenode, namespaceOf, queuedCopies } from '../../services/three-dc/hdfs/namenode.ts';
import { HDFS_SITE, MAX_STREAMS } from '../../services/three-dc/hdfs/settings.ts';
import { hostNamed, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { afterDetour } from './detours.ts';

export const MASTER = 'dc2_server_b';
/** Where most blocks lie, and so where copies are read. */
const SOURCES = ['dc2_server_a', 'dc2_server_b'];
export const BEARABLE_STREAMS = 10;
const RECONFIGURE = `hdfs dfsadmin -reconfig namenode ${MASTER}:8020 start`;

export const setProperty = (ending: string, value: number): string =>
  `sed -i '/${ending}</s|<value>[0-9]*|<value>${value}|' ${HDFS_SITE}`;

/** Either the namenode or each datanode may set the limit. One replica of each block would be no fix. */
export function whyUntamed(world: World): string {
  const [master] = instancesOf(namenode, world, hostNamed(world, MASTER));
  if (!master) return 'the namenode is down';
  if (namespaceOf(master).factor < 2) return 'only one replica of each block is kept';
  const sources = SOURCES.flatMap((host) => instancesOf(datanode, world, hostNamed(world, host)));
  const streams = Math.max(0, ...sources.map((node) => allowedStreams(node, master.daemon.config[MAX_STREAMS])));
  return streams > BEARABLE_STREAMS ? `a datanode may still send ${Math.ceil(streams)} blocks at once` : '';
}

/** It only takes the limits off. The storm needs a datanode to go silent, so it follows a partition. */
export const replicationStorm = defineFault({
  name: 'replication_storm',
  fleet: 'three-dc',
  params: NO_PARAMS,
  prepare(stage) {
    const there = stage.on(MASTER);
    there.sh(
      `${setProperty('max-streams', stage.dice.pick([64, 80, 100]))}; ${setProperty('iteration', 200)}; ${RECONFIGURE}`,
    );
    there.traceSudo('deploy', `/usr/bin/${RECONFIGURE}`);
  },
  inject(stage) {
    const { world } = stage;
    const master = stage.on(MASTER).running(namenode);
    stage.passUntil('a datanode is given up for dead', () => queuedCopies(master) > 0);
    return {
      components: ['namenode', 'datanode-dc2a', 'datanode-dc2b'],
      causes: ['bad-config', 'overload', 'replication'],
      involves: ['namenode', 'datanode-dc2a', 'datanode-dc2b'],
      repair: {
        goal: 'Copying blocks cannot crowd out reads',
        isDone: (later) => !whyUntamed(later),
        shortfall: whyUntamed,
      },
      clues: [
        {
          command: 'ssh dc2_server_a grep datanode /var/log/api/error.log | tail -n 2',
          why: 'There is a path again, yet statements still fail. See why.',
          finding: "Reads time out on dc2's datanodes, even from next door",
          hint: 'Some requests fail even where no long link is involved. What does the API say about them?',
          sources: ['/var/log/api/', 'http'],
          line: /read from datanode \w+ timed out/,
        },
        {
          command: "hdfs dfsadmin -report | grep -E 'blocks|Blocks q|Name|Xceivers'",
          why: 'See what keeps those datanodes busy.',
          finding: 'Hundreds of block copies are queued, and dozens run at once',
          hint: 'What does HDFS do when a datanode goes silent? Ask it what it is busy with.',
          sources: ['hdfs', 'journal'],
          line: /queued for replication:\s+\d{3}|Xceivers: \d\d|\d\d block transfers|replicate \d{3} blocks/,
        },
        {
          command: `ssh ${MASTER} grep replication ${HDFS_SITE}`,
          why: 'The namenode sets the pace, so read its own copy of the settings.',
          finding: "The namenode's limits on re-replication were raised far above the other hosts'",
          hint: 'Something should limit how many copies run at once. Which host decides that, and what does its file say?',
          sources: [HDFS_SITE],
          line: /max-streams<\/name><value>\d\d/,
        },
      ],
      fixHint:
        'Bring the limit on simultaneous copies back down where the namenode runs, and have it read its settings.',
      fix: [
        {
          command: `ssh ${MASTER} "sudo ${setProperty('max-streams', 2)}"`,
          why: 'Two copies at a time leave the disks to customers.',
        },
        {
          command: `sudo ${RECONFIGURE}; sleep 6`,
          why: 'Apply it with no restart. Datanodes hear of it at their next heartbeat.',
        },
      ],
      moves: [
        { kind: 'useless', command: afterDetour(world, 'sudo hdfs dfsadmin -setBalancerBandwidth 1m') },
        { kind: 'useless', command: afterDetour(world, `ssh ${MASTER} sudo systemctl restart datanode`) },
      ],
      chain: [
        "Someone raised the namenode's re-replication limits for a migration, and left them so.",
        "Cut off from dc1's datanode, the namenode queued all 400 of its blocks to be copied from dc2 to dc3.",
        "The copies fill dc2's disks and the link to dc3, so reads time out. Queued copies run even after dc1 is back.",
      ],
      lesson:
        'Self-healing is load too, and it comes when the system is weakest. Give repair traffic a limit that leaves room for customers, and put back what you raised for a one-off job.',
    };
  },
});
