import { CAUSES, isCause, UPDATE_STATUSES, type UpdateStatus } from '#shared/causes.ts';
import { nearest } from '../errors.ts';
import { type Command, defineCommand } from '../kernel/command.ts';
import { CommandError, type Run } from '../kernel/run.ts';
import { decodeUtf8, encodeUtf8 } from '../text/bytes.ts';
import { table } from '../text/table.ts';
import type { Desk } from './desk.ts';
import { MISUSE, messageOf } from './messages.ts';

const VERBS = [
  ['brief', '', 'read the page again'],
  ['status', '', 'show what the panels show'],
  ['hint', '', 'get a nudge; it costs nothing'],
  ['note', 'TEXT', 'add to the timeline'],
  ['update', 'STATUS TEXT', `tell people how it stands: ${Object.keys(UPDATE_STATUSES).join(', ')}`],
  ['escalate', '[TEXT]', 'page a colleague, who answers in a minute or two'],
  ['handoff', 'NAME', 'pass the keyboard; later steps are credited to that name'],
  ['diagnose', 'COMPONENT CAUSE', 'name the cause; the last one counts. With no words, list the choices'],
  ['answer', 'TEXT', "answer an investigation's question"],
  ['resolve', '', 'finish, and have the fix tested'],
  ['giveup', '', 'finish, and see the solution'],
] as const;

/** In a team, the others are the orchestrator's. */
const FOR_ANY_SEAT = ['brief', 'status', 'hint', 'note', 'handoff'];

type Verb = (typeof VERBS)[number][0];

const VERB_LIST = table(
  VERBS.map(([verb, words, help]) => [`  incident ${verb} ${words}`, help]),
  'll',
  '  ',
);
const listed = (entries: Record<string, string>): string =>
  table(
    Object.entries(entries).map(([name, text]) => [`  ${name}`, text]),
    'll',
    '  ',
  );
const isStatus = (word: string): word is UpdateStatus => Object.hasOwn(UPDATE_STATUSES, word);

function update(desk: Desk, step: number, [word = '', ...rest]: readonly string[]): string {
  const status = word.toLowerCase().replace(/:$/, '');
  if (!isStatus(status))
    throw new CommandError(
      `usage: incident update STATUS TEXT, where STATUS is one of\n${listed(UPDATE_STATUSES).trimEnd()}`,
      MISUSE,
    );
  return desk.update(step, status, messageOf(rest, null));
}

function diagnose(desk: Desk, step: number, words: readonly string[]): string {
  const { components } = desk.briefing;
  if (words.length === 0) return `Components: ${components.join(', ')}\nCauses:\n${listed(CAUSES)}`;
  // A false alarm has no component to blame.
  if (words.join().toLowerCase() === 'nothing') return desk.diagnose(step, 'monitoring', 'nothing');
  const component = words[0]?.toLowerCase().replace(/\.service$/, '') ?? '';
  const cause = words.slice(1).join('-').toLowerCase().replace(/[ _]/g, '-');
  if (!components.includes(component) && desk.copiesOf(component).length === 0)
    throw new CommandError(`"${words[0]}" is not a component; choose from ${components.join(', ')}`, MISUSE);
  if (isCause(cause)) return desk.diagnose(step, component, cause);
  const guess =
    cause === ''
      ? 'a cause is missing'
      : `"${cause}" is not a cause (nearest: ${nearest(cause, Object.keys(CAUSES)).join(', ')})`;
  throw new CommandError(`${guess}; "incident diagnose" lists them`, MISUSE);
}

function perform(desk: Desk, step: number, verb: Verb, words: readonly string[]): string {
  const takesWords = VERBS.some(([name, usage]) => name === verb && usage !== '');
  if (words.length > 0 && !takesWords) throw new CommandError(`${verb} takes no arguments`, MISUSE);
  if (!FOR_ANY_SEAT.includes(verb) && !desk.isLeader(step))
    throw new CommandError(`${verb} is for the orchestrator; report with "delegate orchestrator MESSAGE"`);
  switch (verb) {
    case 'brief':
      return desk.brief(step);
    case 'status':
      return desk.status();
    case 'hint':
      return desk.hint(step);
    case 'note':
      return desk.note(step, messageOf(words, 'incident note TEXT'));
    case 'update':
      return update(desk, step, words);
    case 'escalate':
      return desk.escalate(step, messageOf(words, null));
    case 'handoff':
      return desk.handOff(step, messageOf(words, 'incident handoff NAME'));
    case 'diagnose':
      return diagnose(desk, step, words);
    case 'answer':
      return desk.answer(step, messageOf(words, 'incident answer TEXT'));
    case 'resolve':
      return desk.resolve(step);
    case 'giveup':
      return desk.giveUp(step);
  }
}

/** The drill's own verbs. It is a builtin, so it works on a host with no files left. */
export function incidentCommand(desk: Desk): Command {
  return defineCommand({
    name: 'incident',
    summary: 'report on the incident, ask for help, or finish',
    usage: 'VERB [WORD]...',
    notes: VERB_LIST.trimEnd(),
    builtin: true,
    foreign: true,
    parsing: 'posix',
    options: {},
    complete(_proc, [verb, ...words]) {
      if (verb === undefined) return VERBS.map(([name]) => name);
      if (verb === 'diagnose') return [desk.briefing.components, Object.keys(CAUSES)][words.length] ?? [];
      return verb === 'update' && words.length === 0 ? Object.keys(UPDATE_STATUSES) : [];
    },
    *run(proc, { operands }): Run {
      const [word = 'help', ...words] = operands.map(decodeUtf8);
      const verb = VERBS.find(([name]) => name === word)?.[0];
      const step = desk.stepOf(proc.job);
      try {
        if (step === undefined) throw new CommandError('only a player can use this');
        if (!verb && word !== 'help')
          throw new CommandError(`unknown verb "${word}"; try one of\n${VERB_LIST.trimEnd()}`, MISUSE);
        if (verb === 'status') proc.consulted('panels');
        proc.spend(verb === 'resolve' ? 2_000_000 : 20_000);
        proc.print(encodeUtf8(verb ? perform(desk, step, verb, words) : VERB_LIST));
      } catch (error) {
        throw error instanceof CommandError ? new CommandError(encodeUtf8(error.message), error.status) : error;
      }
      // If that was the end, nothing after it on the line may run.
      while (desk.ending) yield { ready: () => false };
      return 0;
    },
  });
}
