import type { Command } from '../../kernel/command.ts';
import { systemdAnalyze } from './analyze.ts';
import { cgtop } from './cgtop.ts';
import { chronyc } from './chronyc.ts';
import { hostnamectl, reboot } from './host-settings.ts';
import { journalctl } from './journalctl/journalctl.ts';
import { logger } from './logger.ts';
import { nginx } from './nginx.ts';
import { service } from './service.ts';
import { sshd } from './sshd.ts';
import { systemctl } from './systemctl/systemctl.ts';
import { timedatectl } from './timedatectl.ts';

export const UNIT_COMMANDS: readonly Command[] = [
  cgtop,
  chronyc,
  hostnamectl,
  journalctl,
  logger,
  nginx,
  reboot,
  service,
  sshd,
  systemctl,
  systemdAnalyze,
  timedatectl,
];
