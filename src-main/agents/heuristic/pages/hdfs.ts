import type { ServiceHealth } from '#shared/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SITE = '/etc/hadoop/conf/hdfs-site.xml';
/** Hadoop's own default. */
const USUAL_STREAMS = 2;
const BUSY = 0.9;

function* slowCopies(situation: Situation, { name, host }: ServiceHealth): Steps {
  const settings = yield* situation.look(
    situation.on(host, `grep replication ${SITE}`),
    'Datanodes are swamped, and the namenode sets the pace of block copies, so read its limits.',
  );
  const streams = Number(/max-streams<\/name><value>(\d+)/.exec(settings)?.[1]);
  const reconfigure = `sudo hdfs dfsadmin -reconfig namenode ${host}:8020 start`;
  const edit = `${situation.editor}sed -i '/max-streams</s|<value>[0-9]*|<value>${USUAL_STREAMS}|' ${SITE}`;
  const isRaised = streams > USUAL_STREAMS;
  if (isRaised || !situation.hasRun(/-reconfig namenode/))
    yield* situation.fix({
      run: situation.on(host, isRaised ? `${edit} && ${reconfigure}` : reconfigure),
      why: `Have the namenode allow ${USUAL_STREAMS} copies at a time, with no restart, which leaves the disks to customers.`,
      diagnosis: { component: name, cause: 'bad-config' },
      settles: 6,
    });
}

/** Datanodes are saturated: re-replication is crowding out reads. */
export function hdfs(situation: Situation): Symptom[] {
  const namenode = situation.service('namenode');
  const busy = situation.failing.filter(({ name, saturation }) => name.startsWith('datanode') && saturation > BUSY);
  if (!namenode || busy.length === 0) return [];
  return [
    {
      seen: `${busy.map(({ name }) => name).join(' and ')} cannot keep up`,
      request: 'check the limits on re-replication',
      owner: 'dataops',
      suspect: { component: namenode.name, cause: 'overload' },
      treat: () => slowCopies(situation, namenode),
    },
  ];
}
