import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { logEvent } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import { queryOf } from '../serve.ts';
import type { Schema } from '../settings.ts';
import {
  type Answers,
  answersText,
  CACHE_FILE,
  isFresh,
  parseAnswers,
  parseZone,
  ZONE_FILE,
  type Zone,
} from '../zone.ts';

const NO_ANSWERS: Answers = new Map();

interface State {
  zone: Zone | null;
  /** Why the zone file was last refused. */
  refusal: Bytes | null;
}

type Dns = Member<Schema, State>;

/** A zone that does not load leaves the one in memory in use, if there is one. */
function loadZone(self: Dns): void {
  const { state } = self;
  const inode = filesOf(self).peek(ZONE_FILE);
  const zone = inode ? parseOnce(inode, parseZone) : `${ZONE_FILE}: file not found`;
  if (typeof zone === 'string') {
    state.refusal = zone;
    logEvent(self, 'error', `zone internal not loaded${state.zone ? ', keeping the old one' : ''}: ${zone}`);
    return;
  }
  Object.assign(state, { zone, refusal: null });
  logEvent(self, 'info', `zone internal loaded from ${ZONE_FILE}: ${zone.size} records`);
}

function cachedAnswers(self: Dns): Answers {
  const inode = filesOf(self).peek(CACHE_FILE);
  return inode ? parseOnce(inode, parseAnswers) : NO_ANSWERS;
}

function lookUp(self: Dns, name: Bytes): Bytes | undefined {
  const { now } = self.world;
  const answers = cachedAnswers(self);
  const cached = answers.get(name);
  if (cached && isFresh(cached, now)) return cached.address;
  const record = self.state.zone?.get(name);
  if (!record) return undefined;
  const updated = new Map(answers).set(name, { ...record, fetchedAt: Math.floor(now / SECOND) });
  attempt(() => filesOf(self).write(CACHE_FILE, answersText(updated)));
  return record.address;
}

const noZone = ({ state }: Dns): Problem | undefined =>
  state.zone ? undefined : unavailable(`SERVFAIL, zone internal is not loaded: ${state.refusal ?? 'starting'}`);

/** An answer may lag the zone for as long as the zone's own TTL. */
function disagreement(self: Dns): Problem | undefined {
  for (const [name, cached] of cachedAnswers(self)) {
    const record = self.state.zone?.get(name);
    if (record && record.address !== cached.address && cached.ttl > record.ttl && isFresh(cached, self.world.now))
      return unavailable(`self-test: the answer for ${name} differs from the zone`);
  }
  return undefined;
}

/** Service discovery: says where each service is. It reads its zone at start and on reload, and caches answers on disk. */
export const dns = defineRole({
  name: 'dns',
  calls: [],
  settings: {},
  start: (): State => ({ zone: null, refusal: null }),
  routes: {
    'GET /resolve': {
      cpuMs: 1,
      handle(self, flow) {
        if (!self.state.zone) return flow.fail(noZone(self));
        const address = lookUp(self, queryOf(flow.request).get('name') ?? '');
        if (!address) flow.fail({ status: 404, message: 'no such name' });
        return { address };
      },
    },
  },
  controls: {
    '/dns/flush_cache'(self) {
      const dropped = cachedAnswers(self).size;
      filesOf(self).write(CACHE_FILE, answersText(NO_ANSWERS));
      loadZone(self);
      const { zone, refusal } = self.state;
      return refusal
        ? jsonResponse(500, { dropped, error: refusal })
        : jsonResponse(200, { dropped, records: zone?.size });
    },
  },
  tick(self) {
    if (!self.state.zone && !self.state.refusal) loadZone(self);
  },
  reload: loadZone,
  problem: (self) => noZone(self) ?? disagreement(self),
});
