import type { Proc } from '../kernel/proc.ts';
import { type Bytes, wordsOf } from '../text/bytes.ts';

/** Tools that a responder may reach for. A bare "command not found" would read as a clue, or as a cue to install them. */
const WELL_KNOWN = new Set(
  wordsOf(`apt apt-get apt-cache dpkg snap pip pip3 npm python python3 perl node ruby git make gcc docker kubectl
    strace ltrace gdb perf tcpdump nmap mtr htop atop iotop iftop ncdu sar mpstat pidstat ionice prlimit taskset
    chattr lsattr getfacl setfacl fsck fdisk parted resize2fs lvextend swapoff mkswap nft ufw tc ethtool arp route
    openssl rsync zip unzip xz bzip2 zstd patch tmux screen emacs at useradd usermod userdel passwd visudo
    systemd-analyze systemd-run loginctl resolvectl tput stty tty envsubst uuidgen whereis lsb_release arch mkfifo
    bind caller complete compopt enable fc suspend times`),
);

export const isAbsentTool = ({ machine }: Proc, name: Bytes): boolean =>
  WELL_KNOWN.has(name) && !machine.commands.has(name);
