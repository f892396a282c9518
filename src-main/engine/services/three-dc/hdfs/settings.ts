import { type Bytes, trim } from '../../../text/bytes.ts';
import { isAddress } from '../../../world/network/addresses.ts';
import { type Placed, requireSettings, StartFailure } from '../../service.ts';
import { ADDRESS, type Address, type Setting, whole } from '../../shop/settings.ts';

export const HDFS_SITE = '/etc/hadoop/conf/hdfs-site.xml';
export const MAX_STREAMS = 'dfs.namenode.replication.max-streams';
export const WORK_MULTIPLIER = 'dfs.namenode.replication.work.multiplier.per.iteration';
export const TRANSFER_BANDWIDTH = 'dfs.datanode.data.transfer.bandwidthPerSec';
export const RECHECK_INTERVAL = 'dfs.namenode.heartbeat.recheck-interval';
const RPC_ADDRESS = 'dfs.namenode.rpc-address';

export interface HdfsConfig {
  namenode: Address;
  /** The blocks that one datanode sends at a time. */
  [MAX_STREAMS]: number;
  /** The copies that are queued in one go, for each live datanode. */
  [WORK_MULTIPLIER]: number;
  [RECHECK_INTERVAL]: number;
  /** Bytes a second that a datanode spends on copies. Zero for no limit. */
  [TRANSFER_BANDWIDTH]: number;
}

/** What `dfsadmin -reconfig` last did to a daemon, in the words of its status. */
export interface Reconfigurable {
  reconfiguration?: { at: number; lines: Bytes[] };
}

/** Bytes, with Hadoop's binary suffixes. */
export const BYTE_COUNT: Setting<number> = {
  expected: 'a number of bytes, such as 10485760 or 10m',
  read(text) {
    const [, digits, suffix = ''] = /^(\d{1,15})([kmg]?)$/i.exec(text) ?? [];
    const shift = suffix ? 10 * (1 + 'kmg'.indexOf(suffix.toLowerCase())) : 0;
    return digits === undefined ? undefined : Number(digits) * (1 << shift);
  },
};

const NUMERIC_ADDRESS: Setting<Address> = {
  expected: 'ADDRESS:PORT (a host name is not simulated here)',
  read: (text) => (isAddress(ADDRESS.read(text)?.name ?? '') ? ADDRESS.read(text) : undefined),
};

function propertiesIn(text: Bytes): Map<Bytes, Bytes> {
  const bare = text.replace(/<!--.*?(-->|$)/gs, '');
  if (!bare.includes('</configuration>')) throw new StartFailure(`error parsing conf ${HDFS_SITE}: Unexpected EOF`);
  const properties = bare.split('<property>').slice(1);
  return new Map(
    properties.map((property) => {
      const [name, value] = [/<name>([^<]*)<\/name>/, /<value>([^<]*)<\/value>/].map((tag) => tag.exec(property)?.[1]);
      if (name === undefined || value === undefined || !property.includes('</property>'))
        throw new StartFailure(`error parsing conf ${HDFS_SITE}: a property needs a name, a value and an end`);
      return [trim(name), trim(value)];
    }),
  );
}

/** Throws `StartFailure`. */
export function loadHdfsSite(placed: Placed): HdfsConfig {
  const text = requireSettings(placed, HDFS_SITE);
  const properties = propertiesIn(text);
  const take = <Value>(name: string, setting: Setting<Value>, otherwise: Bytes): Value => {
    const given = properties.get(name) ?? otherwise;
    const value = setting.read(given);
    if (value === undefined) throw new StartFailure(`${name} must be ${setting.expected}, not "${given}"`);
    properties.delete(name);
    return value;
  };
  const config = {
    namenode: take(RPC_ADDRESS, NUMERIC_ADDRESS, ''),
    [MAX_STREAMS]: take(MAX_STREAMS, whole(1), '2'),
    [WORK_MULTIPLIER]: take(WORK_MULTIPLIER, whole(1), '2'),
    [RECHECK_INTERVAL]: take(RECHECK_INTERVAL, whole(1, 2_000_000_000), '300000'),
    [TRANSFER_BANDWIDTH]: take(TRANSFER_BANDWIDTH, BYTE_COUNT, '0'),
  };
  const [stranger] = properties.keys();
  if (stranger !== undefined) throw new StartFailure(`${HDFS_SITE}: the property ${stranger} is not simulated`);
  return config;
}
