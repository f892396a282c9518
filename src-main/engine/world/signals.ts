/** In the order of their numbers on Linux, from 1. */
export const SIGNALS = [
  'HUP',
  'INT',
  'QUIT',
  'ILL',
  'TRAP',
  'ABRT',
  'BUS',
  'FPE',
  'KILL',
  'USR1',
  'SEGV',
  'USR2',
  'PIPE',
  'ALRM',
  'TERM',
  'STKFLT',
  'CHLD',
  'CONT',
  'STOP',
  'TSTP',
  'TTIN',
  'TTOU',
  'URG',
  'XCPU',
  'XFSZ',
  'VTALRM',
  'PROF',
  'WINCH',
  'IO',
  'PWR',
  'SYS',
] as const;

export type Signal = (typeof SIGNALS)[number];

export const signalNumber = (signal: Signal): number => SIGNALS.indexOf(signal) + 1;

/** Reads `9`, `KILL`, `kill` or `SIGKILL`. */
export function parseSignal(word: string): Signal | undefined {
  if (/^\d+$/.test(word)) return SIGNALS[Number(word) - 1];
  const name = word.toUpperCase().replace(/^SIG/, '');
  return SIGNALS.find((signal) => signal === name);
}

/** What a signal does to a process that has no handler for it. */
export function defaultAction(signal: Signal): 'end' | 'stop' | 'continue' | 'ignore' {
  if (signal === 'CONT') return 'continue';
  if (signal === 'STOP' || signal === 'TSTP' || signal === 'TTIN' || signal === 'TTOU') return 'stop';
  return signal === 'CHLD' || signal === 'URG' || signal === 'WINCH' ? 'ignore' : 'end';
}
