import { withCommas } from '#engine/text/sizes.ts';
import type { Step } from '#shared/events.ts';
import { clockTime } from '#shared/time.ts';
import { type ComputedWhatIf, timesOf, WHAT_IF_VERDICTS, type WhatIf } from '#shared/what-if.ts';
import { type Cell, type Line, type Part, prose, section, type Tone, table } from './outline.ts';
import { percent } from './report-graphs.ts';

const METHOD =
  'Each step that changed something was left out in turn, with every other command typed at the same time as before. The figures do not add up, since steps depend on each other.';

function comparison(whatIf: ComputedWhatIf): Part {
  const times = timesOf(whatIf);
  const line = (name: string, tone: Tone | undefined, curve: ComputedWhatIf['idle']): Line => ({
    name,
    tone,
    total: withCommas(curve.failedRequests),
    points: curve.errors.map((share, index) => [times[index] ?? 0, share]),
  });
  return {
    kind: 'comparison',
    name: 'Errors',
    totals: `Failed by ${clockTime(whatIf.untilMs)}`,
    leastTop: 0.1,
    format: percent,
    lines: [
      line('This run', 'bad', whatIf.player),
      line('Doing nothing', undefined, whatIf.idle),
      line('The reference solution', 'good', whatIf.reference),
    ],
  };
}

export function whatIfSection(whatIf: WhatIf, steps: readonly Step[]): Part {
  if (whatIf.state === 'unavailable') return section('What if', prose(`This could not be simulated. ${whatIf.reason}`));
  const commands = new Map(steps.map(({ step, command }) => [step, command]));
  const rows = whatIf.steps.map(({ step, verdict, text }): Cell[] => {
    const { label, tone } = WHAT_IF_VERDICTS[verdict];
    return [String(step), commands.get(step) ?? '', { text: label, tone: tone === 'muted' ? undefined : tone }, text];
  });
  return section(
    'What if',
    comparison(whatIf),
    prose([rows.length > 0 ? METHOD : 'No step changed anything.', ...whatIf.caveats].join(' ')),
    table(['Step', 'Command', 'Verdict', 'Why'], rows),
  );
}
