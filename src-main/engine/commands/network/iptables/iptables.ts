import { LimitError, NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { type Arguments, parseArguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { FIREWALL_RULES } from '../../../limits.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import type { Firewall } from '../../../world/network/firewall.ts';
import { CHAINS, type ChainName, listChain, PACKET_BYTES, ruleText } from './listing.ts';
import { RULE_OPTIONS, rulesOf } from './rule.ts';

export const VERSION = 'v1.8.9 (nf_tables)';
const RULE_WORK = 10;

const GRAMMAR = {
  options: {
    list: { flags: '-L --list', help: 'list the rules: [CHAIN [NUMBER]]' },
    specify: { flags: '-S --list-rules', help: 'list them as commands: [CHAIN [NUMBER]]' },
    append: { flags: '-A --append', help: 'add a rule at the end: CHAIN RULE' },
    insert: { flags: '-I --insert', help: 'add a rule at the top or at a position: CHAIN [NUMBER] RULE' },
    delete: { flags: '-D --delete', help: 'remove a rule: CHAIN NUMBER, or CHAIN RULE' },
    replace: { flags: '-R --replace', help: 'replace a rule: CHAIN NUMBER RULE' },
    check: { flags: '-C --check', help: 'succeed if a rule exists: CHAIN RULE' },
    flush: { flags: '-F --flush', help: 'remove every rule, and keep the policy: [CHAIN]' },
    zero: { flags: '-Z --zero', help: 'reset the counters: [CHAIN [NUMBER]]' },
    policy: { flags: '-P --policy', help: 'what happens when no rule matches: CHAIN ACCEPT|DROP' },
    numeric: { flags: '-n --numeric', help: 'numbers instead of names' },
    verbose: { flags: '-v --verbose', help: 'show counters and interfaces' },
    exact: { flags: '-x --exact', help: 'do not round the counters' },
    lineNumbers: { flags: '--line-numbers', help: 'number the rules' },
    table: { flags: '-t --table', value: 'TABLE', help: 'only filter' },
    wait: { flags: '-w --wait', help: 'wait for the lock, which is always free' },
    version: { flags: '-V --version', help: 'print the version' },
    ...RULE_OPTIONS,
  },
  notSimulated: `-N --new-chain -X --delete-chain -E --rename-chain -g --goto -f --fragment -c --set-counters -4 -6 -h -W
    --sport --source-port --sports --source-ports --ports --syn --tcp-flags --icmp-type --limit --limit-burst --log-prefix
    --log-level --connlimit-above --connlimit-mask --set --update --rcheck --seconds --hitcount --name
    --match-set --uid-owner --to-destination --to-port --to-ports --to-source --mac-source --modprobe`,
} as const;

type Parsed = Arguments<typeof GRAMMAR.options>;

const ACTIONS = [
  'list',
  'specify',
  'append',
  'insert',
  'delete',
  'replace',
  'check',
  'flush',
  'policy',
  'zero',
] as const;
const NO_SUCH_RULE = 'Bad rule (does a matching rule exist in that chain?).';

function chainNamed(name: Bytes | undefined, action: string): ChainName {
  if (name === undefined) throw new UsageError(`option "--${action}" requires an argument`);
  const chain = CHAINS.find((each) => each === name);
  if (!chain) throw new CommandError('No chain/target/match by that name.');
  return chain;
}

function ruleNumber(text: Bytes | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new UsageError(`Invalid rule number \`${text}'`);
  return text === undefined ? undefined : Number(text);
}

function specifications(firewall: Firewall, names: readonly ChainName[], verbose: boolean, only?: number): Bytes {
  const counters = ({ packets }: { packets: number }): Bytes =>
    verbose ? ` -c ${packets} ${packets * PACKET_BYTES}` : '';
  const policies = names.map((name) => `-P ${name} ${firewall[name].policy}${counters(firewall[name])}`);
  const rules = names.flatMap((name) => firewall[name].rules.map((rule) => ruleText(name, rule) + counters(rule)));
  return joinLines(only ? rules.slice(only - 1, only) : [...policies, ...rules]);
}

/** The actions that take every chain unless one is named. */
function actOnChains(proc: Proc, firewall: Firewall, { options, operands }: Parsed): void {
  const names = operands.length > 0 ? [chainNamed(operands[0], 'list')] : CHAINS;
  const only = ruleNumber(operands[1]);
  if (options.list || options.specify) proc.consulted('firewall');
  if (options.list) proc.print(names.map((name) => listChain(proc, name, firewall[name], options, only)).join('\n'));
  if (options.specify) proc.print(specifications(firewall, names, options.verbose, only));
  for (const chain of names.map((name) => firewall[name])) {
    if (options.flush) chain.rules = [];
    const counted = only ? chain.rules.slice(only - 1, only) : [chain, ...chain.rules];
    if (options.zero) for (const each of counted) each.packets = 0;
  }
}

function actOnRule(proc: Proc, firewall: Firewall, action: string, { options, operands }: Parsed): void {
  const name = chainNamed(operands[0], action);
  const { rules } = firewall[name];
  if (operands[1] !== undefined && (options.append || options.check))
    throw new UsageError(`Bad argument \`${operands[1]}'`);
  const number = ruleNumber(operands[1]);
  if (options.replace && !number) throw new UsageError('-R requires a rule number');
  if (number && number > rules.length + Number(options.insert)) {
    const noun = options.insert ? 'insertion' : 'replacement';
    throw new CommandError(`Index of ${options.delete ? 'deletion' : noun} too big.`);
  }
  if (options.delete && number) return void rules.splice(number - 1, 1);
  const given = rulesOf(proc, options, name);
  if (options.replace && given.length > 1) throw new UsageError('Replacement rule does not specify a unique address');
  if (options.delete || options.check) {
    for (const text of given.map((rule) => ruleText(name, rule))) {
      const index = rules.findIndex((rule) => ruleText(name, rule) === text);
      if (index < 0) throw new CommandError(NO_SUCH_RULE);
      if (options.delete) rules.splice(index, 1);
    }
    return;
  }
  if (rules.length + given.length > FIREWALL_RULES)
    throw new LimitError(`a chain holds at most ${FIREWALL_RULES} rules`);
  rules.splice(options.append ? rules.length : (number ?? 1) - 1, options.replace ? 1 : 0, ...given);
}

/** Carries out one command line on a firewall, and says whether that changed what it lets through. */
function apply(proc: Proc, firewall: Firewall, args: Parsed): boolean {
  const { options, operands } = args;
  const [action, second] = ACTIONS.filter((each) => options[each]);
  if (operands.includes('!')) throw new NotSimulated('negation with !');
  if ((options.table ?? 'filter') !== 'filter') throw new NotSimulated(`the table ${options.table}`);
  if (!action) throw new UsageError('no command specified');
  if (second && !(second === 'zero' && options.list)) throw new UsageError(`Cannot use --${second} with --${action}`);
  if (operands.length > 2) throw new UsageError(`Bad argument \`${operands[2]}'`);
  const isWhole = ['list', 'specify', 'flush', 'zero', 'policy'].includes(action);
  const stray = isWhole && args.given.find(({ name }) => name in RULE_OPTIONS);
  if (stray) throw new UsageError(`Illegal option \`--${stray.name}' with this command`);
  proc.spend(RULE_WORK * CHAINS.reduce((sum, name) => sum + firewall[name].rules.length, 0));
  if (action === 'policy') {
    const policy = operands[1];
    const chain = firewall[chainNamed(operands[0], action)];
    if (policy !== 'ACCEPT' && policy !== 'DROP')
      throw new CommandError("Bad policy name. Run `dmesg' for more information.");
    chain.policy = policy;
  } else if (isWhole) actOnChains(proc, firewall, args);
  else actOnRule(proc, firewall, action, args);
  return !['list', 'specify', 'check', 'zero'].includes(action);
}

export function applyWords(proc: Proc, firewall: Firewall, words: readonly Bytes[]): void {
  apply(proc, firewall, parseArguments(GRAMMAR, ['iptables', ...words]));
}

/** Says so unless the caller is root. */
export function isDenied(proc: Proc): boolean {
  if (proc.isRoot) return false;
  proc.printError(
    `${proc.name} ${VERSION}: Could not fetch rule set generation id: Permission denied (you must be root)\n\n`,
  );
  return true;
}

export const iptables = defineCommand({
  name: 'iptables',
  summary: 'show or change the packet filter',
  usage: 'ACTION [CHAIN] [NUMBER] [RULE]',
  admin: true,
  ...GRAMMAR,
  notes: 'The chains are INPUT, FORWARD and OUTPUT. Rules judge new connections; your own terminal is never cut off.',
  usageStatus: 2,
  describeMisuse: ({ flag, message }) =>
    `iptables ${VERSION}: ${flag ? `unknown option "${flag}"` : message}\nTry \`iptables -h' or 'iptables --help' for more information.\n`,
  complete: (_proc, operands) => (operands.length === 0 ? CHAINS : []),
  *run(proc, args): Run {
    if (args.options.version) proc.print(`iptables ${VERSION}\n`);
    else if (isDenied(proc)) return 4;
    else if (apply(proc, proc.host.firewall, args)) proc.changed('setting', 'changed', 'the firewall');
    return 0;
  },
});
