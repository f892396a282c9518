import { expect, it } from 'vitest';
import { start } from '../testing/drills.ts';
import { statusPage } from './status-page.ts';

const widest = (page: string) => Math.max(...page.split('\n').map((line) => line.length));

it('shows the health, gauges and failing calls of the shop within 80 columns', () => {
  const { output } = start('warmup_auth_crash').run('incident status');
  expect(output).toMatch(/^T\+00:00 {2}health: [12]\d% {2}error budget: \d+% left$/m);
  expect(output).toMatch(/^auth +down /m);
  expect(output).toMatch(/^worker +Queue depth [1-9]\d*\/1000 jobs/m);
  expect(output).toMatch(/^frontend +auth 100%$/m);
  expect(output).not.toContain('LINK');
  expect(widest(output)).toBeLessThanOrEqual(80);
});

it('shows the leaders and the links between datacenters within 80 columns', () => {
  const { output } = start('split_brain').run('incident status');
  expect(output.match(/^\S+(?= .* leader$)/gm)).toEqual(['patroni-dc1', 'patroni-dc2']);
  expect(output).toMatch(/^dc1_router--dc2_router +down +0\/10000 +- +fibre0$/m);
  expect(output).not.toContain('dc1_router--dc1_switch');
  expect(widest(output)).toBeLessThanOrEqual(80);
});

it('counts a call to a dead service as failing', () => {
  expect(start('cascading_db_failure').run('incident status').output).toMatch(/^nginx +app 100%$/m);
});

it('wraps a long alert and a long list of disks', () => {
  const disks = Array.from({ length: 12 }, (_, index) => ({ mount: `/data/volume${index}`, used: 1 }));
  const page = statusPage(
    {
      ...{ traffic: 0, errors: 0, p95Ms: 0, health: 1, budget: 1, services: [], calls: [], links: [] },
      hosts: [{ name: 'db-1', cpu: 1, memory: 1, disks }],
      alerts: [{ severity: 'ticket', summary: 'very '.repeat(30).concat('slow'), since: 0 }],
    },
    0,
  );
  expect(page).toContain('very slow');
  expect(page).toContain('/data/volume11 100%');
  expect(widest(page)).toBeLessThanOrEqual(80);
});
