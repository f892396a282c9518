import { percent } from '#shared/percent.ts';
import { each } from '../../evidence/entry.ts';
import type { Step, Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const RECENT_MS = 15 * 60_000;
const FAILING = 0.01;
const NOTHING = /$^/;
const CHANGE = /^(\S+Z) +\S+ +(?:flag (\w+)|deploy) (\S+) \(was (\S+)\)/gm;

/** How to undo each release and flag of the last minutes before the page, the newest first. */
function undoings(history: string, pagedAt: number, component: string): Step[] {
  const changes = each(history, CHANGE, (time, flag, now, was) => ({
    age: pagedAt - Date.parse(time),
    flag,
    now,
    was,
  }));
  return changes
    .filter(({ age }) => age >= 0 && age < RECENT_MS)
    .reverse()
    .map(({ flag, now, was }) => ({
      command: `${flag ? `flags set ${flag}` : 'deploy to'} ${was} && sleep 12`,
      reasoning: `${flag || 'The release'} went from ${was} to ${now} just before the page, so take that back and see.`,
      diagnosis: { component, cause: flag ? 'bad-config' : 'bad-release' },
    }));
}

/** Every server behind the load balancer fails, and nothing is down: undo the latest changes, one at a time. */
export function* changes(situation: Situation): Steps<Symptom[]> {
  const { frame, failing, notebook } = situation;
  const servers = situation.service('nginx')?.needs ?? [];
  const [first = ''] = servers;
  const areAllIll = servers.length > 1 && servers.every((name) => situation.service(name)?.status === 'degraded');
  if (!areAllIll || failing.some(({ status }) => status === 'down') || frame.errors <= FAILING) return [];
  const history = yield* situation.look(
    'deploy history -n 8',
    'All servers fail alike, so see what was changed.',
    NOTHING,
  );
  const next = undoings(history, situation.pagedAt, first).find(({ command }) => !notebook.lastRun(command));
  if (!next?.diagnosis) return [];
  return [
    {
      seen: `all servers fail, with ${percent(frame.errors)} of requests, just after a change`,
      request: 'undo the latest changes',
      owner: 'netops',
      suspect: next.diagnosis,
      *treat(): Steps {
        yield next;
      },
    },
  ];
}
