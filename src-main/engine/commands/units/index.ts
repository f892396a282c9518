import type { Command } from '../../kernel/command.ts';
import { cgtop } from './cgtop.ts';
import { hostnamectl, reboot, timedatectl } from './host-settings.ts';
import { journalctl } from './journalctl/journalctl.ts';
import { logger } from './logger.ts';
import { nginx } from './nginx.ts';
import { service } from './service.ts';
import { systemctl } from './systemctl/systemctl.ts';

export const UNIT_COMMANDS: readonly Command[] = [
  cgtop,
  hostnamectl,
  journalctl,
  logger,
  nginx,
  reboot,
  service,
  systemctl,
  timedatectl,
];
