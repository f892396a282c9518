import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { isActingLeader, stepDown, takeOver } from '../../services/three-dc/ledger/election.ts';
import { type Patroni, serverOf } from '../../services/three-dc/ledger/member.ts';
import { LEDGER, leads, mirror, ownRows, papersOf, rewind } from '../../services/three-dc/ledger/replica.ts';
import { PATRONI_FILE, TIMING } from '../../services/three-dc/ledger/settings.ts';
import { type Bytes, joinLines, wordsOf } from '../../text/bytes.ts';
import { answering, type Listing, memberNamed, nameOf, needOperator, needPath, survey } from './members.ts';
import { historyTable, membersTable } from './patroni-tables.ts';

const OPTIONS = {
  file: { flags: '-c --config-file', value: 'FILE', help: `only ${PATRONI_FILE}` },
  candidate: { flags: '--candidate', value: 'MEMBER', help: 'the member to promote' },
  leader: { flags: '--leader --primary', value: 'MEMBER', help: 'for switchover, the member that leads now' },
  force: { flags: '--force', help: 'do not ask first' },
  wait: { flags: '--wait', help: 'return when it is done, as it always does' },
} as const;

const OTHER_VERBS = wordsOf(
  'demote-cluster dsn edit-config flush promote-cluster query reload remove restart topology version',
);

interface Order {
  proc: Proc;
  options: Arguments<typeof OPTIONS>['options'];
  /** The member that was named after the cluster. */
  name: Bytes;
  listings: Listing[];
}

interface Verb {
  onlyLooks?: true;
  takesMember?: true;
  question?: string;
  act(order: Order): Bytes;
}

function setPause({ proc, listings }: Order, isPaused: boolean): Bytes {
  const members = answering(listings);
  if (members.every((member) => papersOf(member).isPaused === isPaused))
    throw new CommandError(`Error: Cluster is ${isPaused ? 'already' : 'not'} paused`);
  for (const member of members) papersOf(member).isPaused = isPaused;
  proc.changed('setting', isPaused ? 'paused' : 'resumed', "the ledger's elections");
  const missed = listings
    .filter(({ member }) => typeof member === 'string')
    .map(({ name }) => `${name} was not reached\n`);
  return `Success: cluster management is ${isPaused ? 'paused' : 'resumed'}\n${missed.join('')}`;
}

function showConfig({ listings }: Order): Bytes {
  const isPaused = answering(listings).some((member) => papersOf(member).isPaused);
  const settings = Object.entries({ ...TIMING, synchronous_mode: false, ...(isPaused && { pause: true }) });
  return joinLines(settings.map(([key, value]) => `${key}: ${value}`).sort());
}

function leaderBesides({ listings }: Order, member: Patroni): Patroni | undefined {
  return answering(listings).find((other) => other !== member && isActingLeader(other));
}

function replicaNamed({ listings }: Order, name: Bytes): Patroni {
  const member = memberNamed(listings, name);
  if (leads(member)) throw new CommandError(`Error: ${name} is a leader, not a replica`);
  if (!serverOf(member)) throw new CommandError(`Error: postgres is not running on ${name}`);
  return member;
}

function switchover(order: Order): Bytes {
  const { proc, options, listings } = order;
  const name =
    options.candidate ??
    answering(listings)
      .filter((member) => !leads(member))
      .map(nameOf)[0];
  if (name === undefined) throw new CommandError('Error: No candidates found to switchover to');
  const candidate = replicaNamed(order, name);
  const leader = leaderBesides(order, candidate);
  if (!leader) throw new CommandError('Error: This cluster has no leader');
  if (options.leader !== undefined && options.leader !== nameOf(leader))
    throw new CommandError(`Error: Member ${options.leader} is not the leader of cluster ${LEDGER}`);
  needPath(candidate, leader);
  if (ownRows(candidate, leader).length > 0)
    throw new CommandError(`Switchover failed, details: 412, ${name} is on a timeline of its own`);
  stepDown(leader, 'for a switchover');
  mirror(candidate, leader);
  takeOver(candidate, 'by a switchover');
  proc.changed('setting', 'switched the ledger over to', name);
  return `Successfully switched over to "${name}"\n`;
}

/** It does not wait for the old leader's last writes, nor for the old leader to hear of it. */
function failover(order: Order): Bytes {
  const { candidate: name } = order.options;
  if (name === undefined) throw new CommandError('Error: Failover could be performed only to a specific candidate');
  const candidate = replicaNamed(order, name);
  const leader = leaderBesides(order, candidate);
  if (leader) stepDown(leader, 'for a failover');
  takeOver(candidate, 'by a manual failover');
  order.proc.changed('setting', 'failed the ledger over to', name);
  return `Successfully failed over to "${name}"\n`;
}

function demote({ proc, listings, name }: Order): Bytes {
  const member = memberNamed(listings, name);
  if (!leads(member)) throw new CommandError(`Error: ${name} is not a leader`);
  stepDown(member, "on an operator's request");
  proc.changed('setting', 'demoted', `the ledger in ${name}`);
  return `Success: ${name} is a replica, and takes no more writes\n`;
}

function reinit(order: Order): Bytes {
  const { proc, name } = order;
  const member = replicaNamed(order, name);
  const leader = leaderBesides(order, member);
  if (!leader) throw new CommandError('Error: Cluster has no leader, can not reinitialize');
  needPath(member, leader);
  rewind(member, leader);
  proc.changed('data', 'reinitialised', `the ledger in ${name}`);
  return `Success: reinitialize for member ${name}\n`;
}

const VERBS: ReadonlyMap<string, Verb> = new Map<string, Verb>([
  ['list', { onlyLooks: true, act: ({ listings }) => membersTable(listings) }],
  ['history', { onlyLooks: true, act: ({ listings }) => historyTable(answering(listings)) }],
  ['show-config', { onlyLooks: true, act: showConfig }],
  ['pause', { act: (order) => setPause(order, true) }],
  ['resume', { act: (order) => setPause(order, false) }],
  ['switchover', { question: `switchover cluster ${LEDGER}`, act: switchover }],
  ['failover', { question: `failover cluster ${LEDGER}`, act: failover }],
  ['demote', { takesMember: true, question: 'demote member', act: demote }],
  ['reinit', { takesMember: true, question: 'reinitialize members', act: reinit }],
]);

function* confirm(proc: Proc, question: Bytes): Run<void> {
  if (!proc.terminal?.attended) throw new CommandError(`Error: to ${question} with nobody to ask, give --force`);
  const typed = yield* proc.terminal.readTyped(proc, `Are you sure you want to ${question}? [y/N]: `);
  if (!/^y(es)?\s*$/i.test(typed ?? '')) throw new CommandError('Aborted!');
}

export const patronictl = defineCommand({
  name: 'patronictl',
  image: 'three-dc-ledger',
  summary: "look at the ledger's members, and choose which of them leads",
  usage: 'VERB [ledger] [MEMBER] [OPTION]...',
  notes: `list, history, show-config     members, promotions, and the cluster's timing
pause, resume                  stop and start automatic elections
switchover                     hand over to a replica once it has every write
failover --candidate MEMBER    promote a replica now, whatever it lacks
demote ledger MEMBER           make a leader read-only, and keep its data
reinit ledger MEMBER           replace a replica's data with the leader's

Unlike the real one, it asks each member and not one store, so it can show two leaders; and it has demote.`,
  options: OPTIONS,
  notSimulated: '-d --dcs-url -e --extended -f --format -k --insecure -t --timestamp -W -w --watch --group --scheduled',
  usageStatus: 2,
  complete: (_proc, operands) => [[...VERBS.keys()], [LEDGER]][operands.length] ?? [],
  *run(proc, { options, operands: [word, cluster = LEDGER, ...names] }): Run {
    if (word === undefined) throw new UsageError('Missing command');
    if (OTHER_VERBS.includes(word)) throw new NotSimulated(`"${word}"`);
    if ((options.file ?? PATRONI_FILE) !== PATRONI_FILE) throw new NotSimulated('another configuration file');
    const verb = VERBS.get(word);
    if (!verb) throw new UsageError(`No such command '${word}'`);
    if (cluster !== LEDGER) throw new CommandError(`Error: there is no cluster "${cluster}"; this one is "${LEDGER}"`);
    if (names.length !== (verb.takesMember ? 1 : 0))
      throw new UsageError(`expected: ${word} ${LEDGER}${verb.takesMember ? ' MEMBER' : ''}`);
    if (!verb.onlyLooks) needOperator(proc);
    if (verb.question && !options.force) yield* confirm(proc, [verb.question, ...names].join(' '));
    const listings = yield* survey(proc);
    if (word !== 'list' && answering(listings).length === 0) throw new CommandError('Error: no member answers');
    proc.print(verb.act({ proc, options, name: names[0] ?? '', listings }));
    return 0;
  },
});
