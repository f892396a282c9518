import type { Command } from '../../kernel/command.ts';
import { curl } from './curl/curl.ts';
import { iptables } from './iptables/iptables.ts';
import { iptablesRestore, iptablesSave } from './iptables/save.ts';
import { ss } from './sockets/ss.ts';

export const NETWORK_COMMANDS: readonly Command[] = [curl, iptables, iptablesRestore, iptablesSave, ss];
