import type { Briefing } from '#shared/drill.ts';
import type { Frame } from '#shared/panels.ts';
import type { Seat } from '#shared/team.ts';
import type { Fleet } from '../fleets/fleet.ts';
import { wrapped } from './messages.ts';
import { alertLines } from './status-page.ts';

/** What a seat is told of its own part, under the briefing. */
export function roleText({ team }: Fleet, seat: Seat): string {
  if (seat === 'solo' || !team) return 'You have sudo. Type "incident" to report, get help or finish.\n';
  if (seat !== 'orchestrator') {
    const rights = `You are ${seat}: ${team[seat].duties}. "sudo -l" lists your rights.`;
    return wrapped(`${rights} When you are done, report with "delegate orchestrator MESSAGE".`);
  }
  return [
    'You are the orchestrator. You can look, but not change anything. Hand work over with "delegate ROLE MESSAGE":',
    `netops: ${team.netops.duties}.`,
    `dataops: ${team.dataops.duties}.`,
    'Type "incident" to report, get help or finish.',
  ]
    .map(wrapped)
    .join('');
}

export function briefingPage({ title, story, question }: Briefing, frame: Frame, at: number): string {
  const asked = question ? [wrapped(`Question: ${question}`)] : [];
  return [`== ${title} ==\n`, wrapped(story), ...asked, alertLines(frame, at)].join('\n');
}
