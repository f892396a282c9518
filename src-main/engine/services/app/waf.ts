import { LimitError } from '../../errors.ts';
import { type Bytes, linesOf } from '../../text/bytes.ts';
import { Backtracker } from '../../text/regex/backtracker.ts';
import { RegexError } from '../../text/regex/index.ts';
import { parsePattern } from '../../text/regex/parse.ts';
import { compileProgram, type Program } from '../../text/regex/program.ts';
import { parseOnce } from '../../world/files/disk.ts';
import { filesOf } from '../service.ts';
import { flagShare } from './flags.ts';
import { logEvent } from './log.ts';
import type { App } from './state.ts';

export const WAF_FLAG = 'waf';
const MOST_RULES = 50;
const LONGEST_RULE = 500;
/** The rules really are run, by a backtracking matcher, on this one request. It stands for much longer ones. */
const TYPICAL_REQUEST =
  'GET /api/products?category=garden&sort=price&page=2&utm_source=newsletter&utm_campaign=winter ' +
  'cookie: basket=7f3a91c2; lang=en-GB; theme=light; consent=necessary,statistics; seen=1042,1187,2230';
const MOST_STEPS = 500_000;
const MS_PER_STEP = 0.0028;
const STEPS_PER_PATH = 2000;
const SLOW_MS = 200;
const RULE_LINE = /^\s*(\d+)\s+(block|log|off)\s+(.*\S)/;

export interface Rule {
  id: string;
  blocks: boolean;
  program: Program;
  /** What it takes to decide on a typical request. */
  steps: number;
}

function search(program: Program, text: Bytes, allowed: number): { isMatch: boolean; steps: number } {
  const matcher = new Backtracker(program, text, allowed);
  let isMatch = false;
  for (let start = 0; !isMatch && start <= text.length && matcher.stepsLeft >= 0; start++)
    isMatch = matcher.matchAt(start, false) !== null;
  return { isMatch, steps: Math.min(allowed, allowed - matcher.stepsLeft) };
}

function compiled(pattern: Bytes): Program | undefined {
  try {
    return compileProgram(parsePattern([pattern], { flavour: 'perl', ignoreCase: true }));
  } catch (error) {
    if (error instanceof RegexError || error instanceof LimitError) return undefined;
    throw error;
  }
}

/** The rules that run. A line that is not a sound rule is skipped. */
export function parseRules(text: Bytes): Rule[] {
  const lines = linesOf(text).filter((line) => line.length <= LONGEST_RULE && RULE_LINE.test(line));
  return lines.slice(0, MOST_RULES).flatMap((line) => {
    const [, id = '', action, pattern = ''] = RULE_LINE.exec(line) ?? [];
    const program = action === 'off' ? undefined : compiled(pattern);
    if (!program) return [];
    return { id, blocks: action === 'block', program, steps: search(program, TYPICAL_REQUEST, MOST_STEPS).steps };
  });
}

/** The app follows the file as it changes. */
export function rulesOf(self: App): Rule[] {
  const path = self.daemon.config['waf.rules_file'];
  const inode = path === '' ? undefined : filesOf(self).peek(path);
  return inode ? parseOnce(inode, parseRules) : [];
}

export const isBlocked = (rules: readonly Rule[], path: Bytes): boolean =>
  rules.some(({ blocks, program }) => blocks && search(program, path, STEPS_PER_PATH).isMatch);

export function costOf({ daemon }: App, rules: readonly Rule[]): { ms: number; isSlow: boolean } {
  const limit = daemon.config['waf.match_limit'] || MOST_STEPS;
  const ms = rules.reduce((sum, { steps }) => sum + Math.min(steps, limit), 0) * MS_PER_STEP;
  return { ms, isSlow: ms > SLOW_MS };
}

/** The CPU time that the firewall takes of an average request, and the share that it turns away. */
export function inspect(self: App, path: Bytes): { ms: number; blockedShare: number } {
  const rules = rulesOf(self);
  const share = rules.length === 0 ? 0 : flagShare(self, WAF_FLAG);
  if (share === 0) return { ms: 0, blockedShare: 0 };
  const { ms, isSlow } = costOf(self, rules);
  if (isSlow) logEvent(self, self.daemon.config, 'warn', `[waf] ${rules.length} rules took ${Math.round(ms)}ms of CPU`);
  return { ms: ms * share, blockedShare: isBlocked(rules, path) ? share : 0 };
}
