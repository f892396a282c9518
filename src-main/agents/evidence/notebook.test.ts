import { expect, it } from 'vitest';
import { start } from '#engine/testing/drills.ts';
import { SeatView } from '../seat-view.ts';
import { Notebook } from './notebook.ts';
import { failingServices, fullMounts } from './panels.ts';

function after(drill: string, ...lines: string[]) {
  const { episode, run, log } = start(drill);
  const view = new SeatView(episode.briefing, 'solo');
  const notebook = new Notebook();
  run(...lines);
  view.see(log());
  const observation = view.observe();
  notebook.read(observation);
  return { notebook, frame: observation.frame };
}

it('finds the full disk, the big file and the deepest failing service', () => {
  const { notebook, frame } = after(
    'cascading_db_failure',
    'df -h',
    'sudo du -a /var/log',
    'systemctl status postgres',
  );
  expect(failingServices(frame).map(({ name }) => name)).toEqual(['postgres', 'app', 'nginx']);
  expect(fullMounts(frame).map(({ path }) => path)).toEqual(['/var/log']);
  expect(notebook.fresh('mount')).toContainEqual(expect.objectContaining({ path: '/var/log', used: 1, step: 1 }));
  expect(notebook.bigFiles('/var/log')[0].path).toBe('/var/log/nginx/error.log');
  expect(notebook.fresh('unit')).toMatchObject([{ name: 'postgres', state: 'failed', detail: 'Result: signal' }]);
});

it.each([
  ['partition_basic', 'ssh dc1_router ip route', 'route', { network: '10.2.0.0/16', host: 'dc1_router', isDown: true }],
  ['log_analysis', "grep -m 1 ' 500 ' /var/log/app.log", 'serverError', { time: expect.stringMatching(/^2026-.*Z$/) }],
  ['full_incident', 'ps aux --sort=-rss | head -n 2', 'process', { user: 'deploy' }],
  ['full_incident', 'top -bn1 -o %MEM | head -n 8', 'process', { user: 'deploy' }],
  ['nginx_misconfiguration', 'tail /var/log/nginx/error.log', 'deadUpstream', { port: 9999 }],
  [
    'nginx_misconfiguration',
    'grep -rn proxy_pass /etc/nginx',
    'proxyPass',
    { file: '/etc/nginx/sites-enabled/default' },
  ],
  ['nginx_misconfiguration', 'sudo ss -ltnp', 'listener', { port: 8080, program: 'app' }],
  ['nginx_misconfiguration', 'sudo netstat -ltnp', 'listener', { port: 8080, program: 'app' }],
  ['cron_job_failure', 'sudo crontab -l', 'cronJob', { script: '/usr/local/bin/backup.sh', user: 'root' }],
  [
    'cron_job_failure',
    'tail /var/log/cron.log',
    'unrunnable',
    { script: '/usr/local/bin/backup.sh', reason: 'missing' },
  ],
  [
    'permission_repair',
    'ls -l /home/user/scripts',
    'file',
    { path: '/home/user/scripts/cleanup.sh', mode: '-rw-r--r--' },
  ],
  ['security_incident', 'tail -n 40 /var/log/auth.log', 'guesser', { address: '10.99.99.5' }],
  ['memory_leak', 'cat /var/log/deploy.log', 'release', { version: '2.14.1', previous: '2.14.0' }],
  ['disk_space_crisis', 'journalctl -u app -n 8', 'phrase', { name: 'noSpace' }],
  ['warmup_db_lock', 'sudo fuser -v /data/app.db', 'holder', { path: '/data/app.db', program: 'settle-batch' }],
  ['warmup_db_lock', 'sudo lsof /data/app.db', 'holder', { path: '/data/app.db', user: 'shop' }],
  ['db_pool_exhaustion', 'status', 'health', { service: 'payment', port: 8001, status: 'unhealthy' }],
  ['db_pool_exhaustion', 'curl -s localhost:8001/healthz', 'health', { service: 'payment', status: 'unhealthy' }],
  ['db_pool_exhaustion', 'config payment', 'setting', { service: 'payment', name: 'db_pool_size', value: '1' }],
  ['queue_pause', 'queue status', 'queue', { isPaused: true, limit: 1000 }],
  ['queue_pause', 'curl -s localhost:8005/', 'control', { port: 8005, path: '/cache/warmup' }],
])('in %s, reads `%s`', (drill, command, kind, fact) => {
  expect(after(drill, command).notebook.fresh(kind)).toContainEqual(expect.objectContaining(fact));
});

it('keeps what it saw before a change, but no longer calls it fresh', () => {
  const { notebook } = after('first_page', 'systemctl status nginx', 'sudo systemctl start nginx');
  expect(notebook.known('unit')).toMatchObject([{ name: 'nginx', state: 'inactive' }]);
  expect(notebook.fresh('unit')).toEqual([]);
});
