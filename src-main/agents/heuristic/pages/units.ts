import type { ServiceHealth } from '#shared/panels.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';
import { holdBacklog } from './job-queue.ts';

/** The panels add the datacenter to a unit's name, and call PostgreSQL there the ledger. */
export const unitOf = (service: string): string => service.replace(/-dc\w+$/, '').replace(/^ledger$/, 'postgres');

/** A start has failed: read why, and clear the two obstacles that need no judgement. */
function* clearTheWay(situation: Situation, { name: component, host }: ServiceHealth): Steps {
  const unit = unitOf(component);
  const record = yield* situation.look(
    situation.on(host, `systemctl show -p NeedDaemonReload ${unit}; journalctl -u ${unit} -n 20`),
    `${component} would not start, so read why.`,
  );
  if (record.includes('NeedDaemonReload=yes'))
    yield* situation.fix({
      run: situation.on(host, `sudo systemctl daemon-reload && sudo systemctl restart ${unit}`),
      why: 'Its unit has changed on disk, and systemd still has the old one.',
      diagnosis: { component, cause: 'bad-config' },
      settles: 5,
    });
  const [, pid, file] = /already running as pid (\d+), according to (\S+)/.exec(record) ?? [];
  if (!pid) return;
  const owner = yield* situation.look(
    situation.on(host, `ps -o comm= -p ${pid}`),
    `See what process ${pid} really is.`,
  );
  if (owner.trim() !== unit)
    yield* situation.fix({
      run: situation.on(host, `sudo rm ${file} && sudo systemctl restart ${unit}`),
      why: `Process ${pid} is not ${component}, so the pid file is stale.`,
      diagnosis: { component, cause: 'lock' },
      settles: 5,
    });
}

function* revive(situation: Situation, service: ServiceHealth): Steps {
  const { name: component, host } = service;
  const unit = unitOf(component);
  const [found] = yield* situation.find(
    'unit',
    (fact) => fact.name === unit && fact.host === host,
    situation.on(host, `systemctl status ${unit}`),
    `${component} does not answer, so ask systemd what became of it.`,
  );
  if (!found) return;
  if (situation.notebook.lastRun(new RegExp(`systemctl start ${unit}\\b`))?.status)
    yield* clearTheWay(situation, service);
  if (found.state === 'active') {
    yield* situation.look(situation.on(host, 'ss -ltn'), 'systemd says that it runs, so see whether its port is open.');
    yield* situation.fix({
      run: situation.on(host, `sudo systemctl restart ${unit}`),
      why: `${component} is running but serves nobody, and a new process will open its port again.`,
      diagnosis: { component, cause: 'hung' },
      settles: 5,
    });
    return;
  }
  const wasStopped = found.state === 'inactive';
  const failure = found.detail.includes('oom-kill') ? 'overload' : 'crashed';
  yield* holdBacklog(situation, component);
  yield* situation.fix({
    run: situation.on(host, `sudo systemctl start ${unit}`),
    why: `${component} ${wasStopped ? 'was stopped' : `failed (${found.detail})`} and nothing brought it back, so start it.`,
    diagnosis: { component, cause: wasStopped ? 'stopped' : failure },
    settles: 5,
  });
}

/** A service does not answer its probe: read how it ended, and start it. */
export function units(situation: Situation): Symptom[] {
  return situation.failing
    .filter(({ status }) => status === 'down')
    .map((service) => ({
      seen: `${service.name} does not answer its probe`,
      request: 'see how it ended and bring it back',
      owner: ownerOf(service.name),
      suspect: { component: service.name, cause: 'crashed' },
      treat: () => revive(situation, service),
    }));
}
