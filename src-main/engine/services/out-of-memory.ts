import { KIB, parseSize } from '../text/sizes.ts';
import { badnessOf } from '../world/control-groups.ts';
import { logKernel } from '../world/journal.ts';
import { endProcess, type Process } from '../world/processes.ts';
import { memoryOf } from '../world/resources.ts';
import { settingOf } from '../world/units.ts';
import type { Host, World } from '../world/world.ts';

const worst = (host: Host, processes: Process[]): Process | undefined =>
  processes
    .filter(({ oomAdjustment }) => oomAdjustment !== -1000)
    .sort((a, b) => badnessOf(host, b) - badnessOf(host, a))[0];

function kill(world: World, host: Host, victim: Process, byUnitLimit: boolean): void {
  const { name, pid, uid, unit } = victim;
  const kB = Math.floor(victim.memoryBytes / KIB);
  const group = unit ? `/system.slice/${unit}.service` : '/user.slice';
  const constraint = byUnitLimit
    ? `CONSTRAINT_MEMCG,nodemask=(null),cpuset=/,mems_allowed=0,oom_memcg=${group}`
    : 'CONSTRAINT_NONE,nodemask=(null),cpuset=/,mems_allowed=0,global_oom';
  const sizes = `total-vm:${Math.floor(kB * 1.3)}kB, anon-rss:${kB}kB, file-rss:4kB, shmem-rss:0kB`;
  logKernel(
    world,
    host,
    'warning',
    `${name} invoked oom-killer: gfp_mask=0x140cca(GFP_HIGHUSER_MOVABLE|__GFP_COMP), order=0, oom_score_adj=0`,
  );
  logKernel(
    world,
    host,
    'info',
    `oom-kill:constraint=${constraint},task_memcg=${group},task=${name},pid=${pid},uid=${uid}`,
  );
  const headline = byUnitLimit ? 'Memory cgroup out of memory' : 'Out of memory';
  logKernel(
    world,
    host,
    'err',
    `${headline}: Killed process ${pid} (${name}) ${sizes}, UID:${uid} pgtables:${Math.ceil(kB / 490)}kB oom_score_adj:${victim.oomAdjustment ?? 0}`,
  );
  host.totals.outOfMemoryKills++;
  endProcess(host, victim, { signal: 'KILL', outOfMemory: true });
}

/** The kernel's last resort, for a unit over its `MemoryMax` and for a host with no memory or swap left. */
export function killIfOutOfMemory(world: World, host: Host): void {
  const candidates = (): Process[] =>
    [...host.processes.values()].filter(({ role, pid }) => role !== 'task' && role !== 'kernel' && pid !== 1);
  for (const unit of host.units.values()) {
    const setting = unit.mainPid === null ? undefined : settingOf(unit, 'MemoryMax');
    const limit = setting === undefined ? undefined : parseSize(setting);
    if (limit === undefined) continue;
    const nextVictim = (): Process | undefined => {
      const members = candidates().filter((process) => process.unit === unit.name);
      return members.reduce((sum, process) => sum + process.memoryBytes, 0) > limit ? worst(host, members) : undefined;
    };
    for (let victim = nextVictim(); victim; victim = nextVictim()) kill(world, host, victim, true);
  }
  const victim = memoryOf(host).shortfall > 0 && worst(host, candidates());
  if (victim) kill(world, host, victim, false);
}
