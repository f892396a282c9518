import { posix } from 'node:path';
import type { Cause } from '#shared/causes.ts';
import type { ServiceHealth } from '#shared/panels.ts';
import type { Obstacle } from '../../evidence/obstacles.ts';
import { overriding } from '../../overrides.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';
import { unitOf } from './units.ts';

interface Case {
  situation: Situation;
  host: string;
  unit: string;
  subject: string;
  /** Runs a fix on the service's host. */
  mend(run: string, why: string): Steps;
}

interface Remedy {
  cause: Cause;
  /** Where it begins, if not in the service that complains. */
  origin?(found: Case): string;
  treat(found: Case): Steps;
}

function* removeStalePid({ situation, host, unit, subject, mend }: Case): Steps {
  const owner = yield* situation.look(
    situation.on(host, `xargs ps -o comm= -p < ${subject}`),
    'See what the process in the pid file really is.',
  );
  if (owner.trim() !== unit)
    yield* mend(`sudo rm ${subject} && sudo systemctl restart ${unit}`, `It is not ${unit}, so the file is stale.`);
}

function* evictFromPort({ situation, host, unit, subject, mend }: Case): Steps {
  const [intruder] = yield* situation.find(
    'listener',
    ({ port, program }) => port === Number(subject) && program !== '',
    situation.on(host, 'sudo ss -ltnp'),
    `See who has port ${subject}.`,
  );
  if (intruder && intruder.program !== unit && !situation.service(intruder.program))
    yield* mend(
      `sudo systemctl disable --now ${intruder.program} && sudo systemctl restart ${unit}`,
      `${intruder.program} serves no customer and has taken the port, so keep it down until it has its own.`,
    );
}

function* capNeighbour({ situation, host, unit, mend }: Case): Steps {
  const [largest] = yield* situation.find(
    'largestUnit',
    () => true,
    situation.on(host, 'systemd-cgtop -m'),
    'The kernel kills the largest process, which need not be the one to blame, so see which unit has the most.',
  );
  if (largest && !situation.service(largest.unit))
    yield* mend(
      `sudo systemctl set-property ${largest.unit} MemoryMax=2G && sleep 4 && sudo systemctl start ${unit}`,
      `${largest.unit} serves no customer, so give it a ceiling of its own.`,
    );
}

function* giveBack({ situation, host, unit, subject, mend }: Case): Steps {
  const path = yield* situation.look(
    situation.on(host, `sudo namei -l ${subject}`),
    'See who owns each step of the path.',
  );
  const isShut = (directory: string): boolean =>
    new RegExp(`--- root +root +${posix.basename(directory)}$`, 'm').test(path);
  const shut = [posix.dirname(subject), subject].find(isShut);
  if (shut)
    yield* mend(`sudo chown -R ${unit}:${unit} ${shut}`, `${shut} is root's alone, so give it back to ${unit}.`);
}

function grant({ situation, unit, subject }: Case): Steps {
  const rights = subject.startsWith('sequence') ? 'usage' : 'select, insert';
  const host = situation.service('postgres')?.host ?? situation.home;
  return situation.fix({
    run: situation.psql(host, `grant ${rights} on ${subject} to ${unit}`),
    why: `The database refuses ${unit} the ${subject}, so grant what it needs and no more.`,
    diagnosis: { component: 'postgres', cause: 'permissions' },
    settles: 10,
  });
}

const raising = (setting: string, why: string): Remedy => ({
  cause: 'limit',
  treat: ({ unit, mend }) => mend(overriding(unit, setting), why),
});

const REMEDIES: Readonly<Record<Obstacle, Remedy>> = {
  staleUnit: {
    cause: 'bad-config',
    treat: ({ unit, mend }) =>
      mend(`sudo systemctl daemon-reload && sudo systemctl restart ${unit}`, 'systemd still has the old unit.'),
  },
  pidFile: { cause: 'lock', treat: removeStalePid },
  portTaken: { cause: 'bad-config', treat: evictFromPort },
  oomKilled: { cause: 'resource-hog', origin: ({ host }) => host, treat: capNeighbour },
  unwritable: { cause: 'permissions', treat: giveBack },
  slowStart: raising('TimeoutStartSec=90', 'systemd ends it before it is ready, so give it longer.'),
  openFiles: raising('LimitNOFILE=65536', 'It has run out of file descriptors, and its limit comes from its unit.'),
  cpuQuota: raising('CPUQuota=', 'Its unit allows it less than one core, so lift that.'),
  noRight: { cause: 'permissions', treat: grant },
  noRoute: {
    cause: 'dns',
    treat: ({ mend }) => mend('sudo resolvectl flush-caches', 'The name may have moved, so drop what is cached.'),
  },
  noResolver: {
    cause: 'dns',
    treat: ({ situation, host }) =>
      situation.fix({
        run: `ssh ${host} sudo tee /etc/resolv.conf < /etc/resolv.conf`,
        why: `Names resolve on ${situation.home} and not on ${host}, so give it the same resolver.`,
        diagnosis: { component: host, cause: 'dns' },
        settles: 10,
      }),
  },
};

function* examine(situation: Situation, { name, host }: ServiceHealth): Steps<Symptom[]> {
  const unit = unitOf(name);
  const errors = unit === 'app' ? `; tail -n 200 /var/log/app.log | grep ERROR | tail -n 3` : '';
  yield* situation.look(
    situation.on(host, `systemctl cat ${unit} | grep -E 'Warning|^CPU'; journalctl -u ${unit} -n 12 -S -2min${errors}`),
    `Read what ${name} and its unit say, for an obstacle that is known.`,
  );
  const found = situation.current('obstacle').filter((fact) => fact.host === host);
  return found.map(({ name: obstacle, subject }) => {
    const { cause, origin, treat } = REMEDIES[obstacle];
    const mend: Case['mend'] = (run, why) =>
      situation.fix({ run: situation.on(host, run), why, diagnosis, settles: 10 });
    const particulars = { situation, host, unit, subject, mend };
    const diagnosis = { component: origin?.(particulars) ?? name, cause };
    return {
      seen: `${name} fails, and its logs name the obstacle`,
      request: 'read them and clear it',
      owner: ownerOf(name),
      suspect: diagnosis,
      treat: () => treat(particulars),
    };
  });
}

/** Behind nginx, something fails or would not start: read its logs for one of the obstacles that are known. */
export function* obstacles(situation: Situation): Steps<Symptom[]> {
  const [deepest] = situation.failing;
  const servers = (situation.service('nginx')?.needs ?? []).flatMap((name) => situation.service(name) ?? []);
  const [first] = servers;
  if (!deepest || !first || situation.seat !== 'solo') return [];
  const ailing = servers.find(({ status }) => status !== 'healthy');
  // Then nginx calls the wrong port, which has a page of its own.
  if (!ailing && situation.notebook.known('deadUpstream').length > 0) return [];
  return yield* examine(situation, deepest.status === 'down' ? deepest : (ailing ?? first));
}
