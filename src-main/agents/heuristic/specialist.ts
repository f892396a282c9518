import type { Entry } from '../evidence/entry.ts';
import { PHRASES } from '../evidence/service-readers.ts';
import { inWords } from './findings.ts';
import { otherThan, type Specialist } from './owners.ts';
import type { Step, Steps, Symptom } from './page.ts';
import { unitOf } from './pages/units.ts';
import { follows, triage } from './runbook.ts';
import { type Situation, saying } from './situation.ts';

/** A message holds 2,000 characters. */
const LONGEST_REPORT = 1900;
/** Kept back so that the orchestrator can still close. */
const RESERVED_STEPS = 5;

export interface Assignment {
  situation: Situation;
  seat: Specialist;
  stepsLeft: number;
  /** The fixes that the runbook chose since the seat was last given the floor, and what each treated. */
  done: readonly Step[];
  /** What it has seen in its own area in that time, as first seen, by component. */
  noticed: Map<string, string>;
}

const mentions = (text: string, name: string): boolean =>
  text
    .toLowerCase()
    .split(/[^\w-]+/)
    .includes(name);

/** A request is a pointer and no order: look at what it names, even if the panels call that healthy. */
function* followPointer(situation: Situation, request: string): Steps {
  const named = situation.frame.services.find(({ name }) => mentions(request, name));
  if (named)
    yield* situation.look(
      situation.on(named.host, `systemctl status ${unitOf(named.name)}`),
      `The panels show nothing of mine, but I was asked about ${named.name}, so check it.`,
    );
}

function outcomeOf({ command, status, output }: Entry): string {
  const line = command.replace(/ && sleep \d+$/, '');
  if (PHRASES.notAllowed.test(output)) return `I may not run: ${line}.`;
  return `${status === 0 ? 'I ran' : 'This failed'}: ${line}.`;
}

function report({ situation, seat, done, noticed }: Assignment, left: readonly Symptom[]): string {
  const own = left.filter(({ owner }) => owner === seat);
  const theirs = left.filter(({ owner }) => owner !== seat);
  const causes = new Set(done.flatMap(({ diagnosis }) => (diagnosis ? inWords(diagnosis) : [])));
  const nothing =
    theirs.length > 0
      ? 'This is not my area, and I changed nothing.'
      : 'I found nothing wrong in my area, and changed nothing.';
  const sentences = [
    noticed.size > 0 ? `I found that ${[...noticed.values()].join(', and that ')}.` : nothing,
    causes.size > 0 ? `Cause: ${[...causes].join(', then ')}.` : '',
    ...done.flatMap(({ command }) => situation.notebook.lastRun(command) ?? []).map(outcomeOf),
    ...own.map(({ seen }) => `It is still so that ${seen}.`),
    done.length > 0 && own.length === 0 ? 'My side looks well now.' : '',
    ...theirs.map(({ seen }) => `For ${otherThan(seat)}: ${seen}.`),
  ];
  return sentences
    .filter((sentence) => sentence !== '')
    .join(' ')
    .slice(0, LONGEST_REPORT);
}

function whyReport({ done, noticed }: Assignment): string {
  if (done.length > 0) return 'I have done what I can in my area, so report back.';
  return noticed.size > 0
    ? 'I see trouble in my area, but have no fix to try now, so report back.'
    : 'I see nothing wrong in my area, so report back.';
}

/** A specialist's turn: it treats what is wrong in its own area, and reports. */
export function* serve(assignment: Assignment): Steps {
  const { situation, seat, stepsLeft, noticed } = assignment;
  const request = situation.notebook.messages.at(-1)?.text ?? '';
  const hasTime = stepsLeft > RESERVED_STEPS;
  const symptoms = hasTime ? yield* triage(situation) : [];
  const own = symptoms.filter(({ owner }) => owner === seat);
  const ready = own.filter(
    (symptom) => !symptoms.some((other) => other.owner !== seat && follows(situation, symptom, other)),
  );
  for (const { seen, suspect } of own) if (!noticed.has(suspect.component)) noticed.set(suspect.component, seen);
  for (const symptom of ready) yield* symptom.treat();
  if (hasTime && noticed.size === 0) yield* followPointer(situation, request);
  yield {
    command: saying(
      'delegate orchestrator',
      hasTime ? report(assignment, symptoms) : 'We are almost out of steps, so I stop here.',
    ),
    reasoning: hasTime ? whyReport(assignment) : 'The few steps that are left are needed to close, so report back.',
  };
}
