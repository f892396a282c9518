import type { Command } from '../../kernel/command.ts';
import { crontab } from './crontab.ts';
import { dmesg } from './dmesg.ts';
import { free } from './free.ts';
import { fuser } from './fuser.ts';
import { getconf, lscpu, nproc, swapon } from './hardware.ts';
import { hostname } from './hostname.ts';
import { groups, id, whoami } from './identity.ts';
import { iostat } from './iostat.ts';
import { killall } from './killall.ts';
import { last, lastlog } from './last.ts';
import { lsof } from './lsof/lsof.ts';
import { mail } from './mail.ts';
import { mpstat } from './mpstat.ts';
import { pgrep, pkill } from './pgrep.ts';
import { pidof } from './pidof.ts';
import { pidstat } from './pidstat.ts';
import { prlimit } from './prlimit.ts';
import { ps } from './ps/ps.ts';
import { pstree } from './pstree.ts';
import { uuidgen } from './random.ts';
import { nologin, runuser, su } from './su.ts';
import { sudo } from './sudo/sudo.ts';
import { sysctl } from './sysctl.ts';
import { top } from './top/top.ts';
import { uname } from './uname.ts';
import { uptime } from './uptime.ts';
import { vmstat } from './vmstat.ts';
import { w, who } from './who.ts';

export const SYSTEM_COMMANDS: readonly Command[] = [
  crontab,
  dmesg,
  free,
  fuser,
  getconf,
  groups,
  hostname,
  id,
  iostat,
  killall,
  last,
  lastlog,
  lscpu,
  lsof,
  mail,
  mpstat,
  nologin,
  nproc,
  pgrep,
  pidof,
  pidstat,
  pkill,
  prlimit,
  ps,
  pstree,
  runuser,
  su,
  sudo,
  swapon,
  sysctl,
  top,
  uname,
  uptime,
  uuidgen,
  vmstat,
  w,
  who,
  whoami,
];
