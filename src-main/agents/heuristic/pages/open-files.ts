import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SERVICE = 'app';
const SUSPECT = { component: SERVICE, cause: 'limit' } as const;
const OVERRIDES = `/etc/systemd/system/${SERVICE}.service.d`;

/** The app fails and all that it needs is well: see whether it has run out of file descriptors. */
export function* openFiles(situation: Situation): Steps<Symptom[]> {
  const [deepest] = situation.failing;
  if (deepest?.name !== SERVICE || deepest.status !== 'degraded' || situation.seat !== 'solo') return [];
  const errors = yield* situation.look(
    `tail -n 100 /var/log/${SERVICE}.log | grep ERROR | tail -n 3`,
    'See what the app says of its failures.',
  );
  if (!errors.includes('Too many open files')) return [];
  const override = `sudo mkdir -p ${OVERRIDES} && printf '[Service]\\nLimitNOFILE=65536\\n' | sudo tee ${OVERRIDES}/override.conf`;
  return [
    {
      seen: `${SERVICE} has too many open files`,
      request: 'raise its limit',
      owner: 'netops',
      suspect: SUSPECT,
      treat: () =>
        situation.fix({
          run: `${override} && sudo systemctl daemon-reload && sudo systemctl restart ${SERVICE}`,
          why: "A service's limit comes from its unit, so raise it there, where a restart keeps it.",
          diagnosis: SUSPECT,
          settles: 5,
        }),
    },
  ];
}
