import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Instance, ServiceKind } from '../../../services/service.ts';
import type { Address } from '../../../services/shop/settings.ts';
import { type Namenode, namenode } from '../../../services/three-dc/hdfs/namenode.ts';
import { loadHdfsSite } from '../../../services/three-dc/hdfs/settings.ts';
import { call, settingsFor } from '../calls.ts';

const FAILED = 255;

export function* rpc<Config, State>(
  proc: Proc,
  kind: ServiceKind<Config, State>,
  to: Address,
): Run<Instance<Config, State>> {
  const peer = yield* call(proc, kind, to);
  if (typeof peer === 'string')
    throw new CommandError(
      `Call From ${proc.host.name}/${proc.host.address} to ${to.name}:${to.port} failed: ${peer}`,
      FAILED,
    );
  proc.consulted('hdfs');
  return peer;
}

export function* reachNamenode(proc: Proc): Run<Namenode> {
  return yield* rpc(proc, namenode, settingsFor(() => loadHdfsSite(proc)).namenode);
}

export function needSuperuser(proc: Proc): void {
  const user = proc.accounts.userName(proc.process.uid);
  if (user !== 'root' && user !== 'hdfs')
    throw new CommandError(`Access denied for user ${user}. Superuser privilege is required`, FAILED);
}
