import type { Command, CommandArgument } from 'unbash';
import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { type Binding, bind, describeBinding, expandAssignment } from './assign.ts';
import { runStatements } from './execute.ts';
import { addFields } from './expand/words.ts';
import { ShellError } from './flow.ts';
import { type Call, invoke } from './invoke.ts';
import { PARSE_WORK_PER_BYTE, parseProgram } from './parse.ts';
import { quotedIfNeeded } from './quoting.ts';
import { Redirections } from './redirect.ts';
import type { Shell } from './shell.ts';
import { trace } from './trace.ts';

const NO_ARRAYS: Call['arrays'] = new Map();

/** An assignment among the arguments of `declare` and its kin is not split, and an array goes beside the words. */
function* expandCall(shell: Shell, { name, args }: Command, isLast: boolean): Run<Call> {
  const argv: Bytes[] = [];
  let arrays: Map<Bytes, Binding> | undefined;
  for (const arg of name ? [name, ...args] : args) {
    if (arg.type === 'Word') {
      if (arg.parts === undefined && !arg.text.includes('~')) argv.push(arg.value);
      else yield* addFields(shell, arg, argv);
      continue;
    }
    const binding = yield* expandAssignment(shell, arg);
    const { subscript, value, append } = binding;
    const target = subscript === undefined ? binding.name : `${binding.name}[${subscript}]`;
    argv.push(typeof value === 'string' ? `${target}${append ? '+' : ''}=${value}` : arg.text);
    if (typeof value !== 'string') arrays = (arrays ?? new Map()).set(arg.text, binding);
  }
  shell.spend(argv.length);
  return { argv, arrays: arrays ?? NO_ARRAYS, isLast };
}

/** An alias that ends in a space lets the next word be an alias too. */
function spellOut(aliases: Map<string, Bytes>, [first, ...rest]: readonly CommandArgument[]): Bytes {
  if (!first) return '';
  const value = aliases.get(first.text);
  aliases.delete(first.text);
  if (value?.endsWith(' ')) return value + spellOut(aliases, rest);
  return [value ?? first.text, ...rest.map((arg) => arg.text)].join(' ');
}

function* runAlias(shell: Shell, words: readonly CommandArgument[], isLast: boolean): Run {
  const { source, line } = shell;
  const aliases = new Map(source.aliases);
  const text = spellOut(aliases, words);
  shell.spend(aliases.size + text.length * PARSE_WORK_PER_BYTE);
  const { commands, fault } = parseProgram(text);
  if (fault) throw new ShellError(fault.message);
  shell.descend();
  shell.source = { ...source, aliases, lineAt: () => line };
  try {
    return yield* runStatements(
      shell,
      commands.flatMap((command) => command.statements),
      isLast,
    );
  } finally {
    shell.source = source;
    shell.ascend();
  }
}

function* assignPrefix(shell: Shell, { prefix }: Command, isTemporary: boolean): Run<void> {
  for (const item of prefix) {
    if (item.type !== 'Assignment') continue;
    const binding = yield* expandAssignment(shell, item);
    if (shell.options.has('xtrace')) yield* trace(shell, describeBinding(binding));
    if (isTemporary) {
      const outer = shell.variables.text(binding.name);
      shell.variables.shadow(binding.name, 'scope');
      if (binding.append) shell.variables.set(binding.name, outer);
    }
    bind(shell, binding);
  }
}

export function* runSimple(shell: Shell, node: Command, isLast: boolean): Run {
  const { name, prefix, redirects } = node;
  const aliased = name && shell.source.aliases.has(name.text) ? [name, ...node.args] : undefined;
  shell.substitutionStatus = 0;
  const call = aliased ? undefined : yield* expandCall(shell, node, isLast);
  const isBare = call?.argv.length === 0;
  const hasScope = prefix.length > 0 && !isBare;
  const redirections = redirects.length > 0 ? new Redirections(shell) : undefined;
  if (hasScope) shell.variables.enterScope(false);
  try {
    if (prefix.length > 0) yield* assignPrefix(shell, node, hasScope);
    if (call && !isBare && shell.options.has('xtrace')) yield* trace(shell, call.argv.map(quotedIfNeeded).join(' '));
    if (redirections && !(yield* redirections.apply(redirects))) return 1;
    if (!call) return yield* runAlias(shell, aliased ?? [], isLast);
    if (call.argv.length === 1 && call.argv[0] === 'exec') redirections?.keep();
    const status = isBare ? shell.substitutionStatus : yield* invoke(shell, call);
    shell.lastArgument = call.argv.at(-1) ?? '';
    return status;
  } finally {
    redirections?.undo();
    if (hasScope) shell.variables.leaveScope();
  }
}
