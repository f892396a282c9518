// What a step looks like decides only the word for it. Every figure comes from the simulation.
import type { StepRecord } from '../grading/conduct.ts';

const COPIERS = /(?:^|[\s;&|('"])(?:cp|tar|scp|rsync|dd|gzip|pg_dump(?:all)?|pg_basebackup|ip6?tables-save|\.backup)\s/;
const OUT_OF_THE_WAY =
  /^\/(?:tmp|root|home|mnt|backups?|var\/(?:tmp|backups))\/|[._-](?:bak|backup|orig|old|save|\d{4})|~$/;
const FREEZES = /^(?:paused the job queue|entered HDFS|remounted read-only|demoted )/;
const READ_ONLY = /default_transaction_read_only\s*(?:=|to)\s*'?(?:on|true)/i;

function isBackup({ changes }: StepRecord, command: string): boolean {
  if (changes.every(({ verb }) => verb === 'saved')) return true;
  const made = changes.filter(({ verb }) => verb === 'created').map(({ subject }) => subject);
  const onlyMakes = changes.every(({ kind, subject }) => kind === 'file' && made.includes(subject));
  return onlyMakes && COPIERS.test(`${command} `) && made.every((path) => OUT_OF_THE_WAY.test(path));
}

/** The kind of precaution that a step is, in a few words. */
export function precautionIn(record: StepRecord, command: string): string | undefined {
  if (isBackup(record, command)) return 'A backup';
  const freeze = record.changes.map(({ verb, subject }) => `${verb} ${subject}`).find((text) => FREEZES.test(text));
  if (freeze?.startsWith('paused')) return 'Pausing the queue';
  return READ_ONLY.test(command) || freeze ? 'A write freeze' : undefined;
}
