/** One step at the seat's terminal, whoever typed it. */
export interface Entry {
  /** Counts the seat's steps from 1. */
  step: number;
  /** Simulated milliseconds since the page. */
  at: number;
  /** Where it ran: the terminal's host, or the far end of `ssh HOST COMMAND`. */
  host: string;
  command: string;
  output: string;
  status: number;
}

/** Finds one kind of fact in a step's output. A later fact with the same key replaces an earlier one. */
export interface Reader<Fact> {
  read(entry: Entry): Fact[];
  key(fact: Fact): string | number;
}

/** One fact for each match of `pattern`, which must be global. A group that took no part is empty. */
export function each<Fact>(text: string, pattern: RegExp, make: (...groups: string[]) => Fact): Fact[] {
  return [...text.matchAll(pattern)].map(([, ...groups]) => make(...groups.map((group) => group ?? '')));
}

export const farHostOf = (command: string): string | undefined =>
  /^(?:sudo )?(?:ssh|console) +(?:\w+@)?([\w.][\w.-]*) +\S/.exec(command)?.[1];

const CHANGES = [
  /(?:^|[;&|('"] *|sudo (?:-u \S+ )?|ssh \S+ |xargs )(?:rm|mv|cp|ln|kill|pkill|killall|truncate|chmod|chown|install|tee|gzip|logrotate)\b/,
  /\b(?:systemctl|service)\b[^;|&]* (?:start|stop|restart|reload|kill|enable|disable|mask|unmask|set-property)\b/,
  /\b(?:restart_service|deploy\.sh|sed -i|nginx -s|ledger-reconcile.* --apply)\b|^(?:fix:|drain\b)/,
  /\bconfig \w+ \w+=|\bqueue (?:pause|resume|drain)\b|-X ?(?:POST|PUT|DELETE)\b/,
  /\biptables +-[AIDF]\b|\bip +\w+ +(?:add|del|replace|set)\b|\btc +qdisc +(?:add|del|replace|change)\b/,
  /\b(?:deploy (?:to|rollback)|flags set|flush-caches|grant \w+|pg_wal_replay_resume)\b/,
  /\bpatronictl +(?!list|history|show-config|topology)|\bhdfs\b.* -(?:reconfig|set)/,
  /\b(?:pg_terminate_backend|pg_reload_conf|alter system|config set|flush(?:all|db))\b/i,
];

/** Whether a command line looks like one that changes the system, so that what was seen before may no longer hold. */
export const isChange = (command: string): boolean =>
  !/^(?:incident|delegate)\b/.test(command) && CHANGES.some((pattern) => pattern.test(command));
