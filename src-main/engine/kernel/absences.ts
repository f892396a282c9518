import { type Bytes, wordsOf } from '../text/bytes.ts';
import { baseName } from '../world/files/paths.ts';
import type { Proc } from './proc.ts';

/** Something that a real host has. A bare "not found" would read as a clue, or as a cue to install it. */
export interface Absence {
  /** The remark follows the next complaint that holds this name. */
  name: Bytes;
  remark: Bytes;
}

const DEBIAN_BASE = `addgroup adduser apt apt-cache apt-get arch b2sum badblocks base32 blockdev bridge chage chattr
  choom chpasswd chroot chrt chsh csplit dash debugfs deluser diff3 dir dircolors dpkg dpkg-query dumpe2fs factor
  faillock faillog fdisk filefrag fsfreeze fstrim getopt gpasswd groupadd groupdel groupmod hostid iconv
  invoke-rc.d ionice ipcrm ipcs ldconfig ldd link locale login logname losetup lsattr lsipc lslocks lslogins
  lsmem lsmod lsns mkfifo mkfs mkfs.ext4 mknod mkswap modprobe newgrp nsenter nstat passwd perl pidwait pmap
  pr pwdx resize2fs run-parts savelog script sdiff slabtop stty sum swapoff taskset tload tput tsort tty
  tune2fs unexpand unshare update-alternatives update-rc.d useradd userdel usermod users vipw wall whereis zcmp
  zdiff zdump zegrep zfgrep`;
const WITH_THE_SERVICES = `busctl coredumpctl loginctl networkctl resolvectl systemd-cat systemd-cgls
  systemd-delta systemd-run systemd-tmpfiles udevadm sudoedit visudo sftp ssh-add ssh-keygen ssh-keyscan
  createdb createuser dropdb dropuser pg_conftool pg_ctl pg_dumpall pg_resetwal pg_restore
  pgbench reindexdb vacuumdb redis-benchmark redis-check-aof redis-check-rdb ip6tables ip6tables-save`;
const OFTEN_ADDED = `ab arp arping at atop bpftrace bzcat bzip2 certbot chronyc conntrack docker dstat emacs envsubst
  ethtool fail2ban-client gcc gdb git glances htop iftop iotop ipset kubectl locate lsb_release ltrace lvextend
  lvs make mtr ncat ncdu nethogs nft nmap node npm ntpq openssl parted patch perf pip pip3 pv pvs
  python python3 rg route rsync ruby sar screen setfacl smartctl smem snap socat sqlite3 strace tc tcpdump time tmux
  tracepath tshark ufw unzip vgs whois xz xzcat yq zip zstd
  aureport ausearch auditctl btop firewall-cmd hping3 iperf3 ipvsadm logwatch lshw mutt named-checkconf named-checkzone
  needrestart nload nscd ntpdate numactl pg_activity pg_amcheck pg_repack pg_waldump pgbackrest rndc sendmail
  systemd-resolve tcptraceroute`;
const BUILTINS = 'bind caller complete compopt enable fc suspend times';
const WELL_KNOWN = new Set([DEBIAN_BASE, WITH_THE_SERVICES, OFTEN_ADDED, BUILTINS].flatMap(wordsOf));

export function absentProgram({ machine }: Proc, path: Bytes): Absence | undefined {
  const name = baseName(path);
  if (path.startsWith('/etc/init.d/')) return { name, remark: "init scripts are not simulated; use 'service'" };
  const isLookedUp = /^((\/usr)?\/s?bin\/)?[^/]+$/.test(path);
  if (!isLookedUp || !WELL_KNOWN.has(name) || machine.commands.has(name)) return undefined;
  return { name, remark: `${name} is not simulated; 'help' lists what is` };
}

/** A process that has ended and a descriptor that is closed are missing from a real /proc too. */
export function absentFile({ host }: Proc, path: Bytes): Absence | undefined {
  const [, tree, pid] = /^\/(sys|proc)(?:$|\/(\d+)?)/.exec(path) ?? [];
  const isGone = pid !== undefined && !host.processes.has(Number(pid));
  if (!tree || isGone || /\/fd\/[^/]*$/.test(path)) return undefined;
  const remark = `this part of /${tree} is not simulated`;
  return { name: baseName(path), remark };
}
