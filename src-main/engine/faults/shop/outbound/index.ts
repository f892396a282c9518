import type { FaultKind } from '../../fault.ts';
import { duplicateExecution } from './duplicate-execution.ts';
import { emailQueueOverflow } from './full-spool.ts';
import { invoiceStuck } from './invoice-stuck.ts';
import { billingDesync, billingDrift } from './ledger-drift.ts';
import { schedulerStuck } from './scheduler-stuck.ts';
import { smtpDown } from './smtp-down.ts';
import { webhookBacklog, webhookStorm } from './webhook-storm.ts';

export const OUTBOUND_FAULTS: readonly FaultKind[] = [
  billingDesync,
  billingDrift,
  duplicateExecution,
  emailQueueOverflow,
  invoiceStuck,
  schedulerStuck,
  smtpDown,
  webhookBacklog,
  webhookStorm,
];
