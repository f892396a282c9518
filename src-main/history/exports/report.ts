import { type Judgement, judgementsIn } from '#shared/advice.ts';
import type { Annotations, Note } from '#shared/annotations.ts';
import type { EpisodeRecord, Postmortem } from '#shared/api.ts';
import { creditFor } from '#shared/credit.ts';
import { type Delegation, delegationsOf } from '#shared/delegations.ts';
import { type EpisodeEvent, type Step, scorecardIn, type TimelineKind } from '#shared/events.ts';
import type { Outcome, Reason, Scorecard, StepReview } from '#shared/scorecard.ts';
import { isAlone, isTeam, playersOf } from '#shared/team.ts';
import { clockTime } from '#shared/time.ts';
import type { WhatIf } from '#shared/what-if.ts';
import type { StoredEpisode } from '../stored-episode.ts';
import { type Cell, list, type Part, prose, type Section, section, type Tone, table } from './outline.ts';
import { EFFECTS, graphsOf } from './report-graphs.ts';
import { whatIfSection } from './report-what-if.ts';
import { patchOf, type Turn, turnsOf, withoutFullScreens } from './turns.ts';

const OUTCOME_TONES: Partial<Record<Outcome, Tone>> = { solved: 'good', mitigated: 'warn', unsolved: 'bad' };
const TIMELINE_TONES: Partial<Record<TimelineKind, Tone>> = { alert: 'bad', recovery: 'good', change: 'accent' };

type Fact = [name: string, value: Cell | null | undefined];

/** An episode as an incident report, for any format. A section with nothing in it is left out. */
export function reportOf({ record, trace }: StoredEpisode, whatIf: WhatIf): Section {
  const { summary, briefing, events, postmortem, annotations } = record;
  const scorecard = scorecardIn(events);
  const turns = turnsOf(events);
  const parts = [
    prose(briefing.story),
    figures(scorecard, annotations),
    facts(record),
    scorecard ? result(scorecard) : prose('This episode is unfinished, so it has no score.'),
    instructor(annotations),
    section('What customers saw', graphsOf(events, turns, scorecard)),
    scorecard ? whatIfSection(whatIf, turns) : null,
    scorecard ? causes(scorecard) : null,
    timeline(events),
    section('Delegations', ...delegationsOf(events).map(delegationSection)),
    postmortem && postmortemSection(postmortem),
    section('Second opinions', ...judgementsIn(trace.calls).map(judgementSection)),
    transcript(record, turns, scorecard),
    scorecard ? solution(scorecard) : null,
  ];
  return { kind: 'section', title: summary.title, blocks: parts.filter((part) => part !== null) };
}

function known(kind: 'facts' | 'figures', facts: Fact[]): Part {
  const rows = facts.filter((fact): fact is [string, Cell] => Boolean(fact[1]));
  return rows.length > 0 ? { kind, rows } : null;
}

function figures(scorecard: Scorecard | undefined, { mark }: Annotations): Part {
  const time = (at: number | null): string => (at === null ? 'not reached' : clockTime(at));
  return known('figures', [
    ['Outcome', scorecard && { text: scorecard.outcome, tone: OUTCOME_TONES[scorecard.outcome] }],
    ['Score', scorecard && (scorecard.score === null ? 'none' : `${scorecard.score} / 100`)],
    ["Instructor's mark", mark === null ? null : `${mark} / 100`],
    ['Time to mitigate', scorecard && time(scorecard.mitigatedAt)],
    ['Time to fix', scorecard && time(scorecard.fixedAt)],
    ['Failed requests', scorecard && String(scorecard.failedRequests)],
  ]);
}

function facts({ summary, lineup }: EpisodeRecord): Part {
  const { fork, verification } = summary;
  const seats = playersOf(lineup).map(([seat, name]) => `${seat}: ${name}`);
  return known('facts', [
    ['Player', creditFor(summary)],
    ['Drill', `${summary.drill ?? 'hidden'}, seed ${summary.seed}, ${summary.mode}`],
    ['Seats', isTeam(lineup) ? seats.join(', ') : null],
    ['Assignment', summary.assignment?.title],
    ['Started', `${summary.startedAt.slice(0, 16).replace('T', ' ')} UTC`],
    ['Episode', summary.id],
    ['Fork', fork && `of ${fork.parent}, after step ${fork.step}`],
    ['Protocol', summary.protocol],
    ['Assisted', summary.assisted && 'The player was shown part of the answer.'],
    ['Profile', summary.imported ? summary.profile : null],
    ['Verification', verification && { text: verification, tone: verification === 'altered' ? 'bad' : undefined }],
  ]);
}

function cited({ text, step }: Reason): string {
  return step === null ? text : `${text} (step ${step})`;
}

function result({ verdict, parts, harms, checks, clues, hints }: Scorecard): Part {
  const earned = parts.map(({ name, points, max, reasons }): Cell[] => [
    name,
    { text: `${points} / ${max}`, share: max > 0 ? points / max : 0 },
    reasons.map(cited).join(' '),
  ]);
  const lost = harms.map((harm): Cell[] => [
    `harm: ${harm.kind}`,
    { text: `−${harm.points}`, tone: 'bad' },
    cited(harm),
  ]);
  const checked = checks.map(({ passed, expected, saw }): Cell[] => [
    passed ? { text: 'passed', tone: 'good' } : { text: 'failed', tone: 'bad' },
    expected,
    saw,
  ]);
  return section(
    'Result',
    prose(verdict),
    table(['Part', 'Points', 'Why'], [...earned, ...lost]),
    table(['Result', 'Check', 'Saw'], checked),
    section('Hints taken', list(hints.map(cited))),
    section('Clues not seen', list(clues.filter((clue) => clue.step === null).map(cited))),
  );
}

function instructor({ comment, notes }: Annotations): Part {
  const rows = notes.toSorted((a, b) => a.step - b.step).map(({ step, author, text }) => [String(step), author, text]);
  return section("Instructor's notes", prose(comment), table(['Step', 'By', 'Note'], rows));
}

function causes(scorecard: Scorecard): Part {
  const explained = scorecard.causes.map(({ component, cause, chain, lesson }) =>
    section(`${component}: ${cause}`, list(chain), prose(lesson)),
  );
  return section('What was wrong', ...explained);
}

function timeline(events: EpisodeEvent[]): Part {
  const entries = events.filter((event) => event.type === 'timeline').sort((a, b) => a.at - b.at);
  const rows = entries.map((entry) => [
    clockTime(entry.at),
    { text: entry.kind, tone: TIMELINE_TONES[entry.kind] },
    cited(entry),
  ]);
  return section('Timeline', table(['Time', 'Kind', 'What happened'], rows));
}

function postmortemSection({ impact, factors, actions }: Postmortem): Part {
  return section(
    'Postmortem',
    section('Impact', prose(impact)),
    section('Contributing factors', prose(factors)),
    section('Action items', prose(actions)),
  );
}

function judgementSection({ judge, model, text }: Judgement): Part {
  return section(`The ${judge} judge (${model})`, prose(text));
}

function delegationSection({ at, step, from, to, request, steps, result }: Delegation): Part {
  const ending = result?.kind === 'report' ? `${result.from} reported: ${result.message}` : 'There was no report.';
  return section(
    `${from} to ${to} at ${clockTime(at)} (step ${step})`,
    prose(request),
    table(
      ['Step', 'Command', 'Exit status'],
      steps.map((each) => [String(each.step), each.command, String(each.status)]),
    ),
    prose(result?.kind === 'called-off' ? 'The orchestrator called it off.' : ending),
  );
}

function transcript({ lineup, annotations }: EpisodeRecord, turns: Turn[], scorecard: Scorecard | undefined): Part {
  const namesAuthors = !isAlone(lineup) || new Set(turns.map(({ actor }) => actor)).size > 1;
  const reviews = new Map(scorecard?.reviews.map((review) => [review.step, review]));
  const notes = Map.groupBy(annotations.notes, ({ step }) => step);
  const steps = turns.map((turn) => stepSection(turn, namesAuthors, reviews.get(turn.step), notes.get(turn.step)));
  return section('Steps', ...steps);
}

function author({ actor, seat, reasoning }: Step): Part {
  const by = `${actor}${reasoning === null ? ' (person)' : ''}${seat === 'solo' ? '' : ` as ${seat}`}`;
  return { kind: 'remark', by, text: reasoning ?? '' };
}

function stepSection(turn: Turn, namesAuthor: boolean, review?: StepReview, notes: Note[] = []): Part {
  const status = turn.status === 0 ? '' : `, exit status ${turn.status}`;
  const step = section(
    `Step ${turn.step} at ${clockTime(turn.startedAt)}${status}`,
    namesAuthor ? author(turn) : null,
    { kind: 'terminal', command: turn.command, output: withoutFullScreens(turn.output) },
    ...turn.edits.map((edit): Part => ({ kind: 'code', language: 'diff', text: patchOf(edit) })),
    prose(review?.note),
    ...notes.map(({ author, text }): Part => ({ kind: 'remark', by: author || 'Note', text, tone: 'warn' })),
  );
  return step && { ...step, badge: EFFECTS[review?.effect ?? 'none'] };
}

function solution(scorecard: Scorecard): Part {
  const parts = scorecard.solution.flatMap(({ command, why }): Part[] => [
    prose(why),
    { kind: 'code', language: 'sh', text: command },
  ]);
  return section('One solution', ...parts);
}
