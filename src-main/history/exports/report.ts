import type { Judgement } from '#shared/advice.ts';
import type { EpisodeRecord, Postmortem } from '#shared/api.ts';
import { type Delegation, delegationsOf } from '#shared/delegations.ts';
import { type EpisodeEvent, type Step, stepsOf } from '#shared/events.ts';
import type { Reason, Scorecard } from '#shared/scorecard.ts';
import { creditFor, isAlone, isTeam, playersOf } from '#shared/team.ts';
import { clockTime } from '#shared/time.ts';
import { bullets, codeBlock, inline, prose, section, table } from './markdown.ts';

/** An episode as an incident report in Markdown. */
export function markdownReport(record: EpisodeRecord, judgements: readonly Judgement[]): string {
  const { summary, briefing, lineup, events, postmortem } = record;
  const scorecard = events.find((event) => event.type === 'end')?.scorecard;
  const report = section(
    `# ${inline(summary.title)}`,
    prose(briefing.story),
    facts(record, scorecard),
    scorecard ? debrief(scorecard) : 'This episode is unfinished, so it has no score.',
    timeline(events),
    section('## Delegations', ...delegationsOf(events).map(delegationSection)),
    postmortem ? postmortemSection(postmortem) : '',
    section('## Second opinions', ...judgements.map(judgementSection)),
    section('## Steps', ...stepsOf(events).map((step) => stepSection(step, scorecard, !isAlone(lineup)))),
    scorecard ? solution(scorecard) : '',
  );
  return `${report}\n`;
}

function facts({ summary, lineup, events }: EpisodeRecord, scorecard: Scorecard | undefined): string {
  const time = (at: number | null): string => (at === null ? 'not reached' : clockTime(at));
  const rows = [
    ['Drill', `${summary.drill ?? 'hidden'}, seed ${summary.seed}, ${summary.mode}`],
    ['Player', creditFor(summary.player, lineup, stepsOf(events))],
    ...(isTeam(lineup)
      ? [
          [
            'Seats',
            playersOf(lineup)
              .map(([seat, name]) => `${seat}: ${name}`)
              .join(', '),
          ],
        ]
      : []),
    ['Started', summary.startedAt],
  ];
  if (scorecard) {
    rows.push(
      ['Outcome', scorecard.outcome],
      ['Score', scorecard.score === null ? 'none' : `${scorecard.score} / 100`],
      ['Time to mitigate', time(scorecard.mitigatedAt)],
      ['Time to fix', time(scorecard.fixedAt)],
      ['Failed requests', String(scorecard.failedRequests)],
    );
  }
  return table(['Episode', summary.id], rows);
}

function cited({ text, step }: Reason): string {
  return step === null ? text : `${text} (step ${step})`;
}

function debrief({ verdict, parts, harms, checks, causes, clues, hints }: Scorecard): string {
  const points = [
    ...parts.map((part) => [part.name, `${part.points} / ${part.max}`, part.reasons.map(cited).join(' ')]),
    ...harms.map((harm) => [`harm: ${harm.kind}`, `−${harm.points}`, cited(harm)]),
  ];
  const checked = checks.map((check) => [check.passed ? 'passed' : 'failed', check.expected, check.saw]);
  const explained = causes.flatMap(({ component, cause, chain, lesson }) => [
    `### ${inline(component)}: ${inline(cause)}`,
    bullets(chain),
    prose(lesson),
  ]);
  return section(
    '## Result',
    prose(verdict),
    table(['Part', 'Points', 'Why'], points),
    table(['Check', 'Expected', 'Saw'], checked),
    section('### Hints taken', bullets(hints.map(cited))),
    section('### Clues not seen', bullets(clues.filter((clue) => clue.step === null).map(cited))),
    section('## What was wrong', ...explained),
  );
}

function timeline(events: EpisodeEvent[]): string {
  const entries = events.filter((event) => event.type === 'timeline').sort((a, b) => a.at - b.at);
  const rows = entries.map((entry) => [clockTime(entry.at), entry.kind, cited(entry)]);
  return section('## Timeline', table(['Time', 'Kind', 'What happened'], rows));
}

function postmortemSection({ impact, factors, actions }: Postmortem): string {
  return section(
    '## Postmortem',
    section('### Impact', prose(impact)),
    section('### Contributing factors', prose(factors)),
    section('### Action items', prose(actions)),
  );
}

function judgementSection({ judge, model, text }: Judgement): string {
  return section(`### The ${judge} judge (${inline(model)})`, prose(text));
}

function delegationSection({ at, step, from, to, request, steps, result }: Delegation): string {
  const ending = result?.kind === 'report' ? `${result.from} reported: ${result.message}` : 'There was no report.';
  return section(
    `### ${from} to ${to} at ${clockTime(at)} (step ${step})`,
    prose(request),
    table(
      ['Step', 'Command', 'Exit status'],
      steps.map((each) => [String(each.step), each.command, String(each.status)]),
    ),
    prose(result?.kind === 'called-off' ? 'The orchestrator called it off.' : ending),
  );
}

function authorLine({ actor, seat, reasoning }: Step): string {
  const who = `${actor}${reasoning === null ? ' (person)' : ''}${seat === 'solo' ? '' : ` as ${seat}`}`;
  return reasoning ? `**${inline(who)}:** ${inline(reasoning)}` : `**${inline(who)}**`;
}

function stepSection(step: Step, scorecard: Scorecard | undefined, namesAuthor: boolean): string {
  const status = step.status === 0 ? '' : `, exit status ${step.status}`;
  return section(
    `### Step ${step.step} at ${clockTime(step.startedAt)}${status}`,
    namesAuthor ? authorLine(step) : '',
    codeBlock('console', `$ ${step.command}\n${step.output}`),
    prose(scorecard?.reviews.find((review) => review.step === step.step)?.note ?? ''),
  );
}

function solution(scorecard: Scorecard): string {
  const blocks = scorecard.solution.flatMap(({ command, why }) => [prose(why), codeBlock('sh', command)]);
  return section('## One solution', ...blocks);
}
