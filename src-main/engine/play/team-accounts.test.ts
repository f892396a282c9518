import { expect, it } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { firstTerminalOf } from '#shared/team.ts';
import { start } from '../testing/drills.ts';

function typed(drill: string, seat, command: string) {
  const { episode, log } = start(drill, { team: true });
  if (seat !== 'orchestrator') episode.runLine(`delegate ${seat} Over to you`);
  episode.runLine(command, { terminal: firstTerminalOf(seat) });
  return stepsOf(log()).at(-1);
}

const REFUSED = /not allowed|not in the sudoers|Permission denied|not permitted|may not call|Access denied/;

it.each([
  ['first_page', 'netops', 'sudo systemctl start nginx.service'],
  ['first_page', 'netops', "sed -i 's/20s/30s/' /etc/nginx/sites-enabled/default"],
  ['first_page', 'dataops', 'sudo truncate -s 0 /var/log/app.log'],
  ['queue_pause', 'netops', 'config gateway rate_limit=500'],
  ['queue_pause', 'netops', 'curl -fsS -X POST localhost:8015/dns/flush_cache'],
  ['queue_pause', 'netops', 'ssh mail-1 sudo systemctl restart postfix'],
  ['queue_pause', 'dataops', 'queue resume'],
  ['partition_basic', 'netops', 'ssh dc1_router sudo ip link set oob_tunnel up'],
  ['partition_basic', 'dataops', 'patronictl pause'],
])('in %s, lets %s alone run `%s`', (drill, owner, command) => {
  expect(typed(drill, owner, command).status).toBe(0);
  for (const seat of ['orchestrator', 'netops', 'dataops'].filter((each) => each !== owner)) {
    const { status, output } = typed(drill, seat, command);
    expect([seat, status === 0, output]).toEqual([
      seat,
      false,
      expect.stringMatching(new RegExp(`${REFUSED.source}|403`)),
    ]);
  }
});

it.each([
  ['netops', 'sudo systemctl stop postgres nginx'],
  ['netops', 'sudo systemctl edit nginx'],
  ['netops', 'sudo ln -sfn releases/2/../../../../tmp /opt/app/current'],
  ['dataops', 'sudo truncate -s 0 /var/log/../../etc/app.conf'],
  ['dataops', 'sudo truncate -s 0 /var/log/app.log /etc/app.conf'],
  ['dataops', 'sudo bash -c id'],
])('does not let %s stretch a rule to `%s`', (seat, command) => {
  expect(typed('first_page', seat, command).output).toMatch(REFUSED);
});
