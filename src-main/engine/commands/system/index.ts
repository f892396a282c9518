import type { Command } from '../../kernel/command.ts';
import { crontab } from './crontab.ts';
import { free } from './free.ts';
import { hostname } from './hostname.ts';
import { groups, id, whoami } from './identity.ts';
import { killall } from './killall.ts';
import { pgrep, pkill } from './pgrep.ts';
import { pidof } from './pidof.ts';
import { ps } from './ps/ps.ts';
import { nologin, runuser, su } from './su.ts';
import { sudo } from './sudo/sudo.ts';
import { uptime } from './uptime.ts';

export const SYSTEM_COMMANDS: readonly Command[] = [
  crontab,
  free,
  groups,
  hostname,
  id,
  killall,
  nologin,
  pgrep,
  pidof,
  pkill,
  ps,
  runuser,
  su,
  sudo,
  uptime,
  whoami,
];
