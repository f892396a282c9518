import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { HelpWanted, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { ADDRESS, whole } from '../../../services/shop/settings.ts';
import { datanode } from '../../../services/three-dc/hdfs/datanode.ts';
import { isInSafeMode, missingBlocks, namespaceOf } from '../../../services/three-dc/hdfs/namenode.ts';
import { BYTE_COUNT, HDFS_SITE } from '../../../services/three-dc/hdfs/settings.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { needSuperuser, reachNamenode, rpc } from './connect.ts';
import { reconfig } from './reconfig.ts';
import { clusterReport, fsckReport } from './reports.ts';

type Action = (proc: Proc, words: readonly Bytes[]) => Run;

function* report(proc: Proc, words: readonly Bytes[]): Run {
  const stranger = words.find((word) => word !== '-live' && word !== '-dead');
  if (stranger !== undefined) throw new NotSimulated(`-report ${stranger}`);
  const sections = (['Live', 'Dead'] as const).filter(
    (each) => words.length === 0 || words.includes(`-${each.toLowerCase()}`),
  );
  proc.print(clusterReport(yield* reachNamenode(proc), sections));
  return 0;
}

function* safeMode(proc: Proc, [verb = '', ...rest]: readonly Bytes[]): Run {
  if (verb === 'wait' || verb === 'forceExit') throw new NotSimulated(`-safemode ${verb}`);
  if (!['get', 'enter', 'leave'].includes(verb) || rest.length > 0)
    throw new UsageError('expected -safemode get, enter or leave');
  const master = yield* reachNamenode(proc);
  if (verb !== 'get') {
    needSuperuser(proc);
    Object.assign(master.daemon.state, { isHeldInSafeMode: verb === 'enter', startupSecondsLeft: 0 });
    proc.changed('setting', verb === 'enter' ? 'entered' : 'left', "HDFS's safe mode");
  }
  proc.print(`Safe mode is ${isInSafeMode(master) ? 'ON' : 'OFF'}\n`);
  return 0;
}

function* setBalancerBandwidth(proc: Proc, words: readonly Bytes[]): Run {
  const bytes = BYTE_COUNT.read(words.join(' '));
  if (bytes === undefined) throw new UsageError(`-setBalancerBandwidth takes ${BYTE_COUNT.expected}`);
  const master = yield* reachNamenode(proc);
  needSuperuser(proc);
  for (const contact of master.daemon.state.nodes.values()) contact.balancerBytes = bytes;
  proc.changed('setting', 'set', "the HDFS balancer's bandwidth");
  proc.print(`Balancer bandwidth is set to ${bytes}\n`);
  return 0;
}

function* getBalancerBandwidth(proc: Proc, words: readonly Bytes[]): Run {
  const address = ADDRESS.read(words.join(' '));
  if (!address) throw new UsageError('expected -getBalancerBandwidth <datanode_host:ipc_port>');
  const { daemon } = yield* rpc(proc, datanode, address);
  proc.print(`Balancer bandwidth is ${daemon.state.balancerBytes} bytes per second.\n`);
  return 0;
}

function* fsck(proc: Proc, words: readonly Bytes[]): Run {
  if (words.length === 0) throw new UsageError('fsck needs a path');
  if (words.join() !== '/') throw new NotSimulated('fsck of anything but / with no options');
  const master = yield* reachNamenode(proc);
  proc.print(fsckReport(master));
  return missingBlocks(master) > 0 ? 1 : 0;
}

function* setReplication(proc: Proc, words: readonly Bytes[]): Run {
  const [given = '', ...paths] = words.filter((word) => word !== '-R');
  if (given === '-w') throw new NotSimulated('-setrep -w');
  const factor = whole(1, 512).read(given);
  if (factor === undefined || paths.length === 0) throw new UsageError('expected -setrep [-R] <1..512> <path>');
  if (paths.join() !== '/') throw new NotSimulated('-setrep on anything but /');
  const master = yield* reachNamenode(proc);
  needSuperuser(proc);
  if (isInSafeMode(master)) throw new CommandError('setrep: Cannot set replication for /. Name node is in safe mode.');
  namespaceOf(master).factor = factor;
  // Every block is judged afresh against the new factor.
  master.daemon.state.queue = [];
  proc.changed('setting', 'set', "HDFS's replication factor");
  proc.print(`Replication ${factor} set: /\n`);
  return 0;
}

const ACTIONS: ReadonlyMap<string, Action> = new Map([
  ['dfsadmin -report', report],
  ['dfsadmin -safemode', safeMode],
  ['dfsadmin -reconfig', reconfig],
  ['dfsadmin -setBalancerBandwidth', setBalancerBandwidth],
  ['dfsadmin -getBalancerBandwidth', getBalancerBandwidth],
  ['dfs -setrep', setReplication],
]);

export const hdfs = defineCommand({
  name: 'hdfs',
  image: 'hdfs-client',
  summary: 'look at the Hadoop file system, and control how it copies blocks',
  usage: 'dfsadmin OPTION... | fsck / | dfs -setrep N /',
  notes: `dfsadmin -report [-live] [-dead]       datanodes, and blocks that lack replicas
dfsadmin -safemode get|enter|leave     in safe mode no block is copied or removed
dfsadmin -reconfig namenode HOST:8020 start|status|properties
dfsadmin -reconfig datanode HOST:9867 start|status|properties
                                       have it read its own ${HDFS_SITE}
dfsadmin -setBalancerBandwidth BYTES   limits the balancer, and nothing else
dfsadmin -getBalancerBandwidth HOST:9867
fsck /                                 the health of all blocks
dfs -setrep N /                        keep N replicas, and plan all copies afresh

Changes need root. Blocks are counted: there are no files to list or read, and df does not see them.`,
  options: {},
  parsing: 'raw',
  complete(_proc, [tool, ...rest]) {
    const names = [...ACTIONS.keys(), 'fsck /'].map((name) => name.split(' '));
    if (tool === undefined) return new Set(names.map(([first = '']) => first));
    return names.flatMap(([first, second = '']) => (first === tool && rest.length === 0 ? second : []));
  },
  *run(proc, { operands: [tool, ...words] }): Run {
    if (tool === undefined) throw new UsageError('missing subcommand');
    if ([tool, words[0]].some((word) => /^(-h|--?help)$/.test(word ?? ''))) throw new HelpWanted();
    if (tool === 'fsck') return yield* fsck(proc, words);
    if (words.length === 0 && tool.startsWith('dfs')) throw new UsageError(`${tool} needs an option`);
    const name = [tool, ...words.slice(0, 1)].join(' ');
    const action = ACTIONS.get(name);
    if (!action) throw new NotSimulated(`"${name}"`);
    return yield* action(proc, words.slice(1));
  },
});
