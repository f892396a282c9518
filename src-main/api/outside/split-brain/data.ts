// Storage, the ledger and the cache as the protocol reports them, read from the world.
import { BEARABLE_STREAMS, MASTER } from '#engine/faults/three-dc/replication-storm.ts';
import { instancesOf } from '#engine/services/service.ts';
import { TOTAL_BLOCKS } from '#engine/services/three-dc/hdfs/blocks.ts';
import { namenode, namespaceOf, underReplicatedBlocks } from '#engine/services/three-dc/hdfs/namenode.ts';
import { countOnlyIn, onlyIn } from '#engine/services/three-dc/ledger/lineage.ts';
import { leads, papersOf, rowsIn, tableOn } from '#engine/services/three-dc/ledger/replica.ts';
import type { Caller } from '#engine/services/three-dc/peers.ts';
import { SECOND } from '#engine/text/time.ts';
import { hostNamed, type World } from '#engine/world/world.ts';
import type { Frame } from '#shared/panels.ts';
import type { Hdfs, LedgerRole, LedgerRow, NewSql } from '#shared/protocols/split-brain.ts';
import { percent } from './network.ts';

const SAMPLE_ROWS = 8;

export function hdfsOf(world: World, frame: Frame): Hdfs {
  const [master] = instancesOf(namenode, world, hostNamed(world, MASTER));
  const datanodes = frame.services.filter(({ name }) => name.startsWith('datanode'));
  const contacts = [...(master?.daemon.state.nodes.values() ?? [])];
  const factor = master ? namespaceOf(master).factor : 0;
  return {
    total_blocks: TOTAL_BLOCKS,
    io_bandwidth_used_pct: percent(Math.max(...datanodes.map(({ saturation }) => saturation))),
    replication_storm_active: contacts.some(({ streams }) => streams > BEARABLE_STREAMS),
    replication_factor: factor,
    target_replication_factor: factor,
    under_replicated_blocks: master ? underReplicatedBlocks(master) : 0,
  };
}

function entriesOf(copy: Caller, firstId: number): { key: string; value: string; time: number }[] {
  const columns = tableOn(copy)?.columns.map(({ name }) => name) ?? [];
  return rowsIn(copy, { firstId, lastId: firstId + SAMPLE_ROWS - 1 }).map((row) => ({
    key: String(row[columns.indexOf('key')]),
    value: Number(row[columns.indexOf('amount')]).toFixed(2),
    time: Number(row[columns.indexOf('written_at')]) / SECOND,
  }));
}

/** It starts at the first key that both copies have used, or else at the first of all. */
function sampleOf(dc1: Caller, dc2: Caller, firstConflict: number | undefined): LedgerRow[] {
  const theirs = entriesOf(dc2, firstConflict ?? 1);
  return entriesOf(dc1, firstConflict ?? 1).flatMap(({ key, value, time }, at) => {
    const other = theirs[at];
    if (!other) return [];
    const conflict = firstConflict !== undefined;
    return { key, dc1_value: value, dc2_value: other.value, conflict, timestamp_dc1: time, timestamp_dc2: other.time };
  });
}

export function ledgerOf(world: World, isConnected: boolean): NewSql {
  const dc1 = { world, host: hostNamed(world, 'dc1_server_a') };
  const dc2 = { world, host: hostNamed(world, 'dc2_server_a') };
  const [ours, theirs] = [papersOf(dc1), papersOf(dc2)];
  const conflicts = Math.min(countOnlyIn(ours, theirs), countOnlyIn(theirs, ours));
  const follower: LedgerRole = isConnected ? 'follower' : 'isolated';
  return {
    dc1_role: leads(dc1) ? 'leader' : follower,
    dc2_role: leads(dc2) ? 'leader' : follower,
    split_brain_active: leads(dc1) && leads(dc2),
    conflicting_entries: conflicts,
    total_entries: leads(dc1) ? ours.lastId : theirs.lastId,
    ledger_sample: sampleOf(dc1, dc2, conflicts > 0 ? onlyIn(theirs, ours)[0]?.firstId : undefined),
  };
}

export const isAuthOnline = ({ services }: Frame): boolean =>
  services.some(({ name, status }) => name === 'auth-dc1' && status === 'healthy');
