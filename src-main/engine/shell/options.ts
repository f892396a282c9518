/** The options of `set -o`, with their letters. */
export const SET_OPTIONS = {
  allexport: 'a',
  braceexpand: 'B',
  emacs: '',
  errexit: 'e',
  errtrace: 'E',
  functrace: 'T',
  hashall: 'h',
  histexpand: 'H',
  history: '',
  monitor: 'm',
  noclobber: 'C',
  noexec: 'n',
  noglob: 'f',
  nounset: 'u',
  physical: 'P',
  pipefail: '',
  verbose: 'v',
  xtrace: 'x',
} as const;

export const SHOPT_OPTIONS = [
  'checkwinsize',
  'dotglob',
  'expand_aliases',
  'extglob',
  'failglob',
  'globstar',
  'histappend',
  'inherit_errexit',
  'lastpipe',
  'login_shell',
  'nocaseglob',
  'nocasematch',
  'nullglob',
] as const;

export type SetOption = keyof typeof SET_OPTIONS;
export type ShellOption = SetOption | (typeof SHOPT_OPTIONS)[number];

export const SET_OPTION_NAMES = Object.keys(SET_OPTIONS) as SetOption[];
export const DEFAULT_OPTIONS: ReadonlySet<ShellOption> = new Set(['braceexpand', 'hashall', 'checkwinsize']);
