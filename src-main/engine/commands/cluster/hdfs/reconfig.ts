import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Instance, report, StartFailure } from '../../../services/service.ts';
import { ADDRESS } from '../../../services/shop/settings.ts';
import { datanode } from '../../../services/three-dc/hdfs/datanode.ts';
import { namenode } from '../../../services/three-dc/hdfs/namenode.ts';
import {
  type HdfsConfig,
  loadHdfsSite,
  MAX_STREAMS,
  RECHECK_INTERVAL,
  type Reconfigurable,
  TRANSFER_BANDWIDTH,
  WORK_MULTIPLIER,
} from '../../../services/three-dc/hdfs/settings.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { needSuperuser, rpc } from './connect.ts';
import { javaDate } from './reports.ts';

const PROPERTIES = {
  namenode: [RECHECK_INTERVAL, MAX_STREAMS, WORK_MULTIPLIER],
  datanode: [TRANSFER_BANDWIDTH],
} as const;

type Daemon = Instance<HdfsConfig, Reconfigurable>;

/** The daemon reads the file on its own host. */
function reconfigure(self: Daemon, kind: keyof typeof PROPERTIES): Bytes[] {
  const { daemon } = self;
  try {
    const fresh = loadHdfsSite(self);
    const changed = PROPERTIES[kind].filter((name) => fresh[name] !== daemon.config[name]);
    return changed.flatMap((name) => {
      const old = daemon.config[name];
      daemon.config = Object.freeze({ ...daemon.config, [name]: fresh[name] });
      report(self, `INFO conf.ReconfigurableBase: Change property: ${name} from "${old}" to "${fresh[name]}".`);
      return [`SUCCESS: Changed property ${name}`, `\tFrom: "${old}"`, `\tTo: "${fresh[name]}"`];
    });
  } catch (error) {
    if (!(error instanceof StartFailure)) throw error;
    return [`FAILED: ${error.message}`];
  }
}

function statusOf({ daemon }: Daemon, node: Bytes): Bytes {
  const last = daemon.state.reconfiguration;
  const heading = `Reconfiguring status for node [${node}]: `;
  if (!last) return `${heading}no task was found.\n`;
  return joinLines([`${heading}started at ${javaDate(last.at)} and finished at ${javaDate(last.at)}.`, ...last.lines]);
}

export function* reconfig(proc: Proc, words: readonly Bytes[]): Run {
  const [kind, node = '', verb = ''] = words;
  const address = ADDRESS.read(node);
  if (
    (kind !== 'namenode' && kind !== 'datanode') ||
    !address ||
    words.length !== 3 ||
    !/^(start|status|properties)$/.test(verb)
  )
    throw new UsageError('expected -reconfig <namenode|datanode> <host:ipc_port> <start|status|properties>');
  const self: Daemon = kind === 'namenode' ? yield* rpc(proc, namenode, address) : yield* rpc(proc, datanode, address);
  needSuperuser(proc);
  if (verb === 'status') proc.print(statusOf(self, node));
  else if (verb === 'properties')
    proc.print(joinLines([`Node [${node}] Reconfigurable properties:`, ...PROPERTIES[kind]]));
  else {
    self.daemon.state.reconfiguration = { at: proc.world.now, lines: reconfigure(self, kind) };
    proc.changed('setting', 'reconfigured', `the ${kind} on ${self.host.name}`);
    proc.print(`Started reconfiguration task on node [${node}].\n`);
  }
  return 0;
}
