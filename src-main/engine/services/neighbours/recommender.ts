import { MIB } from '../../text/sizes.ts';
import { HOUR, MINUTE, SECOND } from '../../text/time.ts';
import { isNewPeriod } from '../../world/clock.ts';
import { filesOf, type Placed, report, type ServiceKind } from '../service.ts';
import { openPort } from '../three-dc/peers.ts';
import { jsonResponse } from '../traffic/http.ts';

export const RECOMMENDER_PORT = 7070;
export const CATALOGUE = '/var/lib/recommender/catalogue.version';
const INDEXING_MS = 6 * HOUR;
const INDEXED_MS = 12;
const UNINDEXED_MS = 9 * SECOND;

const indexedShare = (placed: Placed): number =>
  (placed.world.now - (filesOf(placed).peek(CATALOGUE)?.modifiedAt ?? placed.world.now)) / INDEXING_MS;

/** Another team's service. For hours after each new catalogue it has no index, and answers rightly but slowly. */
export const recommender: ServiceKind<null, null> = {
  program: 'recommender',
  load: () => null,
  start(placed) {
    openPort(placed, RECOMMENDER_PORT);
    placed.process.memoryBytes = 640 * MIB;
    report(placed, `listening on :${RECOMMENDER_PORT}`);
    return null;
  },
  tick(self) {
    const share = indexedShare(self);
    self.process.cpu = share < 1 ? 1 : 0.05;
    if (share < 1 && isNewPeriod(self.world, MINUTE))
      report(self, `indexing the new catalogue: ${(share * 100).toFixed(1)}% done; until then every query scans it`);
  },
  serve: (self, { request }) => [
    {
      count: request.count,
      ms: indexedShare(self) < 1 ? UNINDEXED_MS : INDEXED_MS,
      response: jsonResponse(200, { similar: [1042, 1187, 2230] }),
    },
  ],
};
