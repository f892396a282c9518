import type { ServiceHealth } from '#shared/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SETTINGS = '/etc/patroni/patroni.yml';
const MEMBER_ROW = /^\| (\S+) +\| \S+ +\| (Leader|Replica) +\|[^|]*\| +(\d+) /gm;
const ADDRESS = /\d+(?:\.\d+){3}:\d+/g;
const EDIT = /sed -i.*patroni|^delegate /;

function* rejoin(situation: Situation, component: string): Steps {
  const listing = yield* situation.look('patronictl list', 'See who leads the ledger, and on which timeline.');
  const members = [...listing.matchAll(MEMBER_ROW)].map(([, name, role, timeline]) => ({
    name,
    leads: role === 'Leader',
    timeline: Number(timeline),
  }));
  // The one on the later timeline promoted itself.
  const [elder, younger] = members.toSorted((a, b) => a.timeline - b.timeline);
  if (!elder?.leads || !younger || younger.timeline === elder.timeline) return;
  const diagnosis = { component, cause: 'replication' } as const;
  if (younger.leads) {
    yield* situation.fix({
      run: `patronictl demote ledger ${younger.name} --force`,
      why: `Both copies take writes, so stop ${younger.name}, which promoted itself, and keep its data.`,
      diagnosis,
    });
    return;
  }
  yield* situation.look(
    `ledger-reconcile ${younger.name}`,
    'Count the writes that each side alone has, which changes nothing.',
  );
  yield* situation.fix({
    run: `ledger-reconcile --apply ${younger.name}`,
    why: `${younger.name} takes no more writes, so merge its own into ${elder.name} and let it follow.`,
    diagnosis,
    settles: 10,
  });
}

/** A member with no other voters is a majority by itself, and will promote itself again. */
function* restoreVoters(situation: Situation, members: readonly ServiceHealth[]): Steps {
  const files: { host: string; self: string; partners: string[] }[] = [];
  for (const { host } of members) {
    const text = yield* situation.look(
      situation.on(host, `cat ${SETTINGS}`),
      `A third vote should have prevented this, so see whom ${host} counts.`,
      EDIT,
    );
    files.push({
      host,
      self: /self_addr: (\S+)/.exec(text)?.[1] ?? '',
      partners: /partner_addrs:.*/.exec(text)?.[0].match(ADDRESS) ?? [],
    });
  }
  const voters = new Set(files.flatMap(({ self, partners }) => [self, ...partners]));
  for (const { host, self } of files.filter(({ self, partners }) => self !== '' && partners.length < voters.size - 1)) {
    const list = [...voters].filter((voter) => voter !== self).join(', ');
    const edit = `${situation.editor}sed -i 's/partner_addrs:.*/partner_addrs: [${list}]/' ${SETTINGS}`;
    yield* situation.fix({
      run: situation.on(host, `${edit} && sudo systemctl reload patroni`),
      why: `Give ${host} its voters back, or the next partition does the same.`,
    });
  }
}

/** The ledger has two leaders, or a replica that does not follow: stop one side, merge it, and only then rejoin it. */
export function ledger(situation: Situation): Symptom[] {
  const members = situation.frame.services.filter(({ name, role }) => name.startsWith('patroni') && role !== 'witness');
  const isSplit = members.filter(({ role }) => role === 'leader').length > 1;
  const odd = isSplit ? members.at(-1) : members.find(({ status }) => status === 'degraded');
  const isMerged = situation.hasRun(/ledger-reconcile --apply/);
  const component = odd?.name ?? members.at(-1)?.name ?? '';
  const common = { owner: 'dataops', suspect: { component, cause: 'replication' } } as const;
  if (odd)
    return [
      {
        ...common,
        seen: isSplit ? 'both copies of the ledger lead' : `${odd.name} does not follow the leader`,
        request: 'get back to one leader without losing a write',
        ...(isSplit && { escalates: true }),
        treat: () => rejoin(situation, component),
      },
    ];
  if (!isMerged || restoreVoters(situation, members).next().done) return [];
  return [
    {
      ...common,
      seen: 'the ledger had two leaders',
      request: 'check its voters',
      treat: () => restoreVoters(situation, members),
    },
  ];
}
