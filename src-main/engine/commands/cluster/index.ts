import type { Command } from '../../kernel/command.ts';
import { hdfs } from './hdfs/hdfs.ts';
import { ledgerReconcile } from './ledger-reconcile.ts';
import { patronictl } from './patronictl.ts';

export const CLUSTER_COMMANDS: readonly Command[] = [hdfs, ledgerReconcile, patronictl];
