import { percent } from '#shared/percent.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SUSPECT = { component: 'nginx', cause: 'bad-config' } as const;

function* repoint(situation: Situation, backend: string): Steps {
  const [dead] = yield* situation.find(
    'deadUpstream',
    () => true,
    'tail -n 3 /var/log/nginx/error.log',
    `nginx fails while ${backend} is well, and its error log says where it is trying.`,
  );
  if (!dead) return;
  const [live] = yield* situation.find(
    'listener',
    ({ program }) => program === backend,
    'sudo ss -ltnp',
    `nginx cannot connect to port ${dead.port}, so see where ${backend} really listens.`,
  );
  if (!live || live.port === dead.port) return;
  const [line] = yield* situation.find(
    'proxyPass',
    ({ file }) => file !== '',
    'grep -rn proxy_pass /etc/nginx',
    `${backend} is on port ${live.port}, so find the line that says otherwise.`,
  );
  if (!line) return;
  const edit =
    line.port === live.port ? '' : `${situation.editor}sed -i 's/:${line.port}/:${live.port}/' ${line.file} && `;
  yield* situation.fix({
    run: `${edit}sudo nginx -t && sudo systemctl reload nginx`,
    why: `Have nginx send to port ${live.port}, and test its settings before it loads them.`,
    diagnosis: SUSPECT,
    settles: 5,
  });
}

/** nginx fails while all that is behind it is well: compare where it sends with what listens. */
export function proxy(situation: Situation): Symptom[] {
  const nginx = situation.failing.find(({ name, status }) => name === 'nginx' && status === 'degraded');
  const backend = nginx?.needs[0];
  if (!nginx || !backend || situation.service(backend)?.status !== 'healthy') return [];
  return [
    {
      seen: `nginx fails ${percent(nginx.errors)} of requests while ${backend} is healthy`,
      request: 'check where it sends them',
      owner: 'netops',
      suspect: SUSPECT,
      treat: () => repoint(situation, backend),
    },
  ];
}
