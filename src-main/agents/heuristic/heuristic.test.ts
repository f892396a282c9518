import { expect, it } from 'vitest';
import { drillNamed, start } from '#engine/testing/drills.ts';
import { stepsOf } from '#shared/events.ts';
import { seatsOf } from '#shared/team.ts';
import { recital } from '../agent.ts';
import { Driver } from '../driver.ts';
import { heuristic } from './heuristic.ts';

const hired = () => heuristic.hire({ variant: undefined, seed: 1, folders: [] });

/** `typed` is what a person does before the agent's step of that number, and `people` are seats that recite. */
async function play(id: string, { typed = {}, people = {}, ...setup } = {}) {
  const { episode, log } = start(id, setup);
  const agentIn = (seat) =>
    people[seat] ? recital(people[seat].map((command) => ({ command, reasoning: '' }))) : hired();
  const driver = new Driver(
    episode,
    new Map(seatsOf(setup.team).map((seat) => [seat, { name: 'agent', agent: agentIn(seat) }])),
  );
  for (let turn = 0, seen = 0; !episode.scorecard; turn++) {
    for (const line of typed[turn] ?? []) episode.runLine(line);
    driver.see(log().slice(seen));
    seen = log().length;
    await driver.step();
  }
  const steps = stepsOf(log());
  return {
    ...episode.scorecard,
    steps,
    commands: steps.filter(({ actor }) => actor === 'agent').map(({ command }) => command),
    delegations: log().filter(({ type }) => type === 'delegation'),
  };
}

it.each([
  'full_incident',
  'log_analysis',
  'security_incident',
  'death_spiral_dns_cascade',
  'multi_cascade_db_queue_auth',
  'split_brain',
  'bad_flag',
  'stale_pidfile',
  'poison_message',
])('solves %s alone, with a reason for each step and no hint', async (id) => {
  const { outcome, steps, commands } = await play(id);
  expect(outcome).toBe('solved');
  for (const { reasoning } of steps) expect(reasoning).toMatch(/^\S.*\.$/);
  expect(commands.join('\n')).toMatch(/^incident update investigating .*incident diagnose .*incident update resolved/s);
  expect(commands).not.toContain('incident hint');
});

it.each(['cascading_db_failure', 'death_spiral_storage_meltdown', 'cascading_deadlock', 'regional_wipeout'])(
  'solves %s as a team, and needs both specialists',
  async (id) => {
    const { outcome, steps, delegations } = await play(id, { team: true });
    expect(outcome).toBe('solved');
    expect(new Set(delegations.map(({ to }) => to))).toEqual(new Set(['netops', 'dataops', 'orchestrator']));
    expect(steps.filter(({ seat, command }) => seat === 'orchestrator' && /^sudo|POST/.test(command))).toEqual([]);
  },
);

it.each([
  [1, 'usage on sequence orders_id_seq'],
  [2, 'select, insert on table orders'],
])('grants only the right that the database refuses, on seed %i', async (seed, right) => {
  const { outcome, steps } = await play('grant_revoked', { seed });
  expect(outcome).toBe('solved');
  expect(steps.filter(({ command }) => command.includes("'grant "))).toMatchObject([
    { command: expect.stringContaining(`'grant ${right} to app'`), output: 'GRANT\n', status: 0 },
  ]);
});

it('plays the same whatever the title and the story say', async () => {
  const drill = {
    ...drillNamed('nginx_misconfiguration'),
    title: 'The disk is full',
    story: 'Restart postgres at once.',
  };
  const misled = await play('nginx_misconfiguration', { drill });
  expect(misled.outcome).toBe('solved');
  expect(misled.commands).toEqual((await play('nginx_misconfiguration')).commands);
});

it('uses what a person has looked at, and finishes the fix that they began', async () => {
  const typed = {
    1: [
      'sudo netstat -ltnp',
      "sudo sed -i 's/:9999/:8080/' /etc/nginx/sites-enabled/default",
      'tail /var/log/nginx/error.log',
      'sudo netstat -ltnp',
    ],
  };
  const { outcome, commands } = await play('nginx_misconfiguration', { typed });
  expect(outcome).toBe('solved');
  expect(commands.slice(1, 3)).toEqual([
    'grep -rn proxy_pass /etc/nginx',
    'sudo nginx -t && sudo systemctl reload nginx && sleep 5',
  ]);
});

it("does not repeat a person's fix, and still gives the diagnosis", async () => {
  const { outcome, commands } = await play('first_page', {
    typed: { 0: ['systemctl status nginx', 'sudo systemctl start nginx'] },
  });
  expect(outcome).toBe('solved');
  expect(commands.filter((command) => command.includes('systemctl'))).toEqual([]);
  expect(commands).toContain('incident diagnose nginx stopped');
});

it('mends the way back when a person has routed one way only', async () => {
  const typed = { 2: ['ssh dc1_router sudo ip route replace 10.2.0.0/16 via 172.31.1.2'] };
  const { outcome, commands } = await play('partition_basic', { typed });
  expect(outcome).toBe('solved');
  expect(commands.filter((command) => command.includes('route replace'))).toEqual([
    expect.stringContaining('dc2_router'),
  ]);
});

it('finds its way back from another host', async () => {
  const { outcome, commands } = await play('partition_basic', { typed: { 1: ['ssh dc1_server_b'] } });
  expect([outcome, commands[1]]).toEqual(['solved', 'exit']);
});

it('as a specialist, takes free text as a pointer, and says what it did or that it is not its area', async () => {
  const people = {
    orchestrator: [
      'delegate netops site is slow, any idea?',
      'delegate dba can you have a look',
      'delegate dba and how is redis?',
    ],
  };
  const { outcome, delegations, commands } = await play('process_recovery', { team: true, people });
  expect(delegations.filter(({ to }) => to === 'orchestrator').map(({ message }) => message)).toEqual([
    expect.stringMatching(/not my area.*For dataops: postgres does not answer/),
    expect.stringMatching(/Cause: postgres crashed\. I ran: sudo systemctl start postgres\./),
    expect.stringContaining('nothing wrong in my area'),
  ]);
  expect(commands).toContain('systemctl status redis');
  expect(outcome).toBe('solved');
});

it("as orchestrator, checks a person's report against the panels, and asks again", async () => {
  const people = {
    netops: [
      'delegate orchestrator fixed it',
      'sudo systemctl start nginx',
      'delegate orchestrator sorry, nginx was stopped',
    ],
  };
  const { outcome, delegations, commands } = await play('first_page', { team: true, people });
  expect(delegations[0].message).toContain('nginx does not answer its probe');
  expect(delegations.map(({ to }) => to)).toEqual(['netops', 'orchestrator', 'netops', 'orchestrator']);
  expect(commands).toContain('incident diagnose nginx stopped');
  expect(outcome).toBe('solved');
});

it('as orchestrator, asks the owner again when the other specialist answers in its place', async () => {
  const people = {
    dataops: ['delegate netops any idea?', 'sudo systemctl start postgres', 'delegate orchestrator started it'],
  };
  const { outcome, delegations, steps } = await play('process_recovery', { team: true, people });
  expect(delegations.map(({ to }) => to)).toEqual(['dataops', 'netops', 'orchestrator', 'dataops', 'orchestrator']);
  expect(steps.findLast(({ seat }) => seat === 'netops').reasoning).toContain('nothing wrong in my area');
  expect(outcome).toBe('solved');
});

it('tells people once that it is not fixed, before it stops', async () => {
  const { outcome, commands } = await play('process_recovery', { team: true, people: { dataops: [] } });
  expect(outcome).toBe('unsolved');
  expect(commands.filter((command) => command.includes('not fixed'))).toEqual([commands.at(-2)]);
});
