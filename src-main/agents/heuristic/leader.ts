import { percent } from '#shared/percent.ts';
import type { Findings } from './findings.ts';
import { inWords } from './findings.ts';
import { delegation } from './orchestrator.ts';
import type { Step, Steps, Symptom } from './page.ts';
import { answerTo } from './pages/questions.ts';
import { triage } from './runbook.ts';
import { type Situation, saying } from './situation.ts';

const UPDATE_EVERY_MS = 7 * 60_000;
const WAIT_SECONDS = 15;
/** With nothing left to try, it waits this long for things to mend before it stops. */
const PATIENCE_MS = 75_000;
/** A fix is watched for this long, since one fault can hide another. */
const WATCH_MS = 25_000;
const SERVED = 0.01;
/** Kept back for the answer, the diagnosis and the last update. */
const CLOSING_STEPS = 3;

export interface Command {
  situation: Situation;
  findings: Findings;
  components: readonly string[];
  stepsLeft: number;
}

const update = (status: string, text: string, reasoning: string): Step => ({
  command: saying(`incident update ${status}`, text),
  reasoning,
});

const isWell = ({ frame, failing }: Situation): boolean => failing.length === 0 && frame.errors <= SERVED;

function* keepPeopleTold(situation: Situation): Steps {
  const { notebook, frame, at } = situation;
  const last = notebook.lastRun(/^incident update /);
  if (last && at - last.at < UPDATE_EVERY_MS) return;
  const impact =
    frame.errors > SERVED ? `${percent(frame.errors)} of customer requests are failing` : 'Customers are being served';
  yield update(
    'investigating',
    `${impact}. We are looking into it.`,
    last ? 'It has been a while, so tell people how it stands.' : 'Tell people first that somebody has the page.',
  );
}

function* escalate(situation: Situation, text: string, reasoning: string): Steps {
  if (!situation.hasRun(/^incident escalate/)) yield { command: saying('incident escalate', text), reasoning };
}

function* work({ situation, findings }: Command): Steps {
  yield* keepPeopleTold(situation);
  const symptoms: Symptom[] = yield* triage(situation);
  for (const { suspect } of symptoms) findings.suspect(suspect);
  const grave = symptoms.find(({ escalates }) => escalates);
  if (grave)
    yield* escalate(
      situation,
      `Please join: ${grave.seen}.`,
      'Security or data is at stake, which calls for a second person.',
    );
  if (situation.seat === 'solo') for (const symptom of symptoms) yield* symptom.treat();
  else yield* delegation(situation, symptoms);

  const quietMs = situation.at - (situation.lastChange?.at ?? 0);
  if (!isWell(situation) || symptoms.some(({ lingers }) => !lingers)) {
    if (quietMs < PATIENCE_MS)
      yield {
        command: `sleep ${WAIT_SECONDS}`,
        reasoning: 'There is nothing more to do yet, so give it a moment and look again.',
      };
    yield* escalate(
      situation,
      'My runbook has nothing more for this.',
      'I have run out of things to try, so call for help.',
    );
  } else if (situation.lastChange && quietMs < WATCH_MS) {
    if (!situation.hasRun(/^incident update monitoring/))
      yield update(
        'monitoring',
        'A fix is in and customers are served. We are watching it.',
        'The panels are green again, so say so.',
      );
    yield {
      command: `sleep ${Math.ceil((WATCH_MS - quietMs) / 1000)}`,
      reasoning: 'Watch a little longer, since one fault can hide another.',
    };
  }
}

function* close({ situation, findings, components }: Command): Steps {
  const { notebook, question } = situation;
  const answer = question ? yield* answerTo(situation, question) : undefined;
  if (answer?.diagnosis) findings.confirm(answer.diagnosis);
  if (answer && !situation.hasRun(/^incident answer /))
    yield { command: saying('incident answer', answer.text), reasoning: 'That is what the log shows.' };
  const root = findings.root(notebook, components);
  const wasAlwaysWell = isWell(situation) && !situation.lastChange;
  const words = root ? inWords(root) : wasAlwaysWell && `${components[0]} nothing`;
  if (
    words &&
    notebook.lastRun(/^incident diagnose \S/)?.status !== 0 &&
    !notebook.lastRun(`incident diagnose ${words}`)
  )
    yield {
      command: `incident diagnose ${words}`,
      reasoning: root ? 'Of all that I found, this is where it most likely began.' : 'I found nothing wrong.',
    };
  const changedIn = situation.lastChange?.step ?? 0;
  const isSaid = (command: RegExp): boolean => (notebook.lastRun(command)?.step ?? 0) > changedIn;
  if (isWell(situation) && !isSaid(/^incident update resolved/))
    yield update(
      'resolved',
      root ? `All is well again. The cause: ${inWords(root)}.` : 'All is well.',
      'Tell people that it is over.',
    );
  if (!isWell(situation) && !isSaid(/^incident update investigating .*not fixed/))
    yield update(
      'investigating',
      'It is not fixed, and I have nothing more to try.',
      'I am about to stop, so tell people that it is not over.',
    );
  if (!isSaid(/^incident resolve/))
    yield {
      command: 'incident resolve',
      reasoning: isWell(situation)
        ? 'It has stayed well, so close the incident.'
        : 'I can do no more, so hand it in as it stands.',
    };
}

/** The seat that answers for the incident: it tells people, gets things mended by itself or by others, checks, and closes. */
export function* lead(command: Command): Steps {
  if (command.stepsLeft > CLOSING_STEPS) yield* work(command);
  yield* close(command);
}
