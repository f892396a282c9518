import { NotSimulated } from '../../errors.ts';
import { type Bytes, wordsOf } from '../../text/bytes.ts';
import { SystemError } from '../errno.ts';
import type { ProcNode } from '../files/proc-node.ts';
import { CHURN_SETTINGS, CONNTRACK_LINGER, CONNTRACK_MAX, PORT_RANGE, trackedOn } from '../network/churn.ts';
import { IP_FORWARD } from '../network/journey.ts';
import { dropCaches } from '../resources.ts';
import type { Host } from '../world.ts';
import { KERNEL_RELEASE, KERNEL_VERSION } from './platform.ts';

const DEBIAN_DEFAULTS = {
  'fs.file-max': '9223372036854775807',
  'fs.inotify.max_user_instances': '128',
  'fs.inotify.max_user_watches': '61604',
  'fs.nr_open': '1048576',
  'kernel.core_pattern': 'core',
  'kernel.dmesg_restrict': '1',
  'kernel.osrelease': KERNEL_RELEASE,
  'kernel.ostype': 'Linux',
  'kernel.panic': '0',
  'kernel.pid_max': '4194304',
  'kernel.threads-max': '63677',
  'kernel.version': KERNEL_VERSION,
  'net.core.netdev_max_backlog': '1000',
  'net.core.rmem_max': '212992',
  'net.core.somaxconn': '4096',
  'net.core.wmem_max': '212992',
  'net.ipv4.ip_forward': '0',
  'net.ipv4.ip_unprivileged_port_start': '1024',
  'net.ipv4.tcp_congestion_control': 'cubic',
  'net.ipv4.tcp_fin_timeout': '60',
  'net.ipv4.tcp_keepalive_time': '7200',
  'net.ipv4.tcp_max_syn_backlog': '512',
  'net.ipv4.tcp_syn_retries': '6',
  'net.ipv4.tcp_syncookies': '1',
  ...CHURN_SETTINGS,
  'vm.dirty_background_ratio': '10',
  'vm.dirty_ratio': '20',
  'vm.drop_caches': '0',
  'vm.max_map_count': '65530',
  'vm.min_free_kbytes': '67584',
  'vm.overcommit_memory': '0',
  'vm.overcommit_ratio': '50',
  'vm.panic_on_oom': '0',
  'vm.swappiness': '60',
  'vm.vfs_cache_pressure': '100',
};

/** Every kernel setting by its dotted name. `sysctl` and /proc/sys both read this. */
export function kernelSettings(host: Host): Map<string, Bytes> {
  let openFiles = host.listeners.length;
  for (const process of host.processes.values()) openFiles += process.role === 'kernel' ? 0 : 3 + process.files.length;
  return new Map([
    ...Object.entries(DEBIAN_DEFAULTS),
    ['fs.file-nr', `${openFiles}\t0\t${DEBIAN_DEFAULTS['fs.file-max']}`],
    ['kernel.hostname', host.name],
    ['net.netfilter.nf_conntrack_count', String(trackedOn(host))],
    ...host.sysctl,
  ]);
}

/** These only tune queues, timers and caches that are finer than the simulation. To accept the others would be to pretend. */
const TUNING =
  /^(net\.core\.|net\.ipv4\.tcp_(?!congestion|syn_retries)|fs\.inotify\.|vm\.(dirty_|max_map|swappiness|vfs_))/;

const LEAST_VALUES: Readonly<Record<string, number>> = { [IP_FORWARD]: 0, [CONNTRACK_MAX]: 1, [CONNTRACK_LINGER]: 1 };

function writePortRange(host: Host, words: readonly Bytes[]): void {
  const [first = 0, last = 0] = words.map(Number);
  if (!/^\d+ \d+$/.test(words.join(' ')) || first < 1024 || last < first || last > 65_535)
    throw new SystemError('EINVAL');
  host.sysctl.set(PORT_RANGE, `${first}\t${last}`);
}

export function writeSetting(host: Host, key: string, value: Bytes): void {
  const words = wordsOf(value);
  if (words.length === 0 || words.join('\t') === kernelSettings(host).get(key)) return;
  if (key === 'vm.drop_caches') {
    if (!/^[123]$/.test(words.join(' '))) throw new SystemError('EINVAL');
    // 2 drops only directory entries and inodes.
    if (words[0] !== '2') dropCaches(host);
    return;
  }
  if (key === PORT_RANGE) {
    writePortRange(host, words);
    return;
  }
  if (!(TUNING.test(key) || Object.hasOwn(LEAST_VALUES, key)) || !kernelSettings(host).has(key))
    throw new NotSimulated(`changing ${key}`);
  if (!/^\d{1,10}$/.test(words.join(' ')) || Number(words[0]) < (LEAST_VALUES[key] ?? 0))
    throw new SystemError('EINVAL');
  host.sysctl.set(key, String(Number(words[0])));
}

export function settingsDirectory(host: Host, prefix = ''): ProcNode {
  const children = (): Map<string, ProcNode> => {
    const entries = new Map<string, ProcNode>();
    for (const [key, value] of kernelSettings(host)) {
      if (!key.startsWith(prefix)) continue;
      const [name = '', below] = key.slice(prefix.length).split('.');
      const write = (text: Bytes): void => writeSetting(host, key, text);
      const file: ProcNode = { kind: 'file', mode: 0o644, read: () => `${value}\n`, write };
      entries.set(name, below ? settingsDirectory(host, `${prefix}${name}.`) : file);
    }
    return entries;
  };
  return { kind: 'directory', children };
}
