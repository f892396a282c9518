import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { logEvent, logEvery } from '../log.ts';
import {
  badPacks,
  feedOf,
  KEPT_CHANGES,
  MANIFEST,
  manifestOf,
  PACKS_DIRECTORY,
  PARTS_DIRECTORY,
  REPLICA_DIRECTORY,
  STORAGE_MOUNT,
} from '../object-store.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import type { Schema } from '../settings.ts';
import { volumeGauge, volumeProblem } from '../volumes.ts';

const CHANGES_PER_SECOND = 2;

/** What the last look at the packs found. */
interface State {
  badShare: number;
  damage: Problem | undefined;
}

type Storage = Member<Schema, State>;

const noRoom = ({ host }: Storage): Problem | undefined => volumeProblem(host, STORAGE_MOUNT, 'uploads');

function verify(self: Storage): void {
  const files = filesOf(self);
  const manifest = manifestOf(files);
  const bad = badPacks(files, manifest);
  const message =
    manifest.size === 0
      ? `${MANIFEST} lists no packs`
      : `${bad.length} of ${manifest.size} packs in ${PACKS_DIRECTORY} fail their checksum`;
  self.state.badShare = manifest.size === 0 ? 1 : bad.length / manifest.size;
  self.state.damage = self.state.badShare > 0 ? unavailable(message) : undefined;
}

function removeParts(self: Storage): number {
  const files = filesOf(self);
  files.makeDirectories(PARTS_DIRECTORY);
  const parts = files.list(PARTS_DIRECTORY).filter((name) => name.endsWith('.part'));
  for (const name of parts) files.unlink(`${PARTS_DIRECTORY}/${name}`);
  return parts.length;
}

/** Replaces each bad pack whose replica is good, and names them. */
function scrub(self: Storage): Bytes[] {
  const files = filesOf(self);
  const manifest = manifestOf(files);
  const badReplicas = badPacks(files, manifest, REPLICA_DIRECTORY);
  const curable = badPacks(files, manifest).filter((name) => !badReplicas.includes(name));
  for (const name of curable) {
    const path = `${PACKS_DIRECTORY}/${name}`;
    files.write(`${path}.new`, files.content(`${REPLICA_DIRECTORY}/${name}`));
    files.rename(`${path}.new`, path);
    logEvent(self, 'info', `restored ${name} from ${REPLICA_DIRECTORY}`);
  }
  verify(self);
  return curable;
}

/** Holds the catalogue and customers' uploads, and a feed of the changes to the catalogue. */
export const storage = defineRole({
  name: 'storage',
  calls: [],
  settings: {},
  start: (): State => ({ badShare: 0, damage: undefined }),
  routes: {
    'GET /objects': {
      cpuMs: 8,
      handle({ state }, flow) {
        flow.fail(state.damage, flow.share(state.badShare, 'bad pack'));
        return { found: true };
      },
    },
    'POST /uploads': {
      cpuMs: 8,
      handle(self, flow) {
        flow.fail(noRoom(self));
        return { stored: true };
      },
    },
    'GET /changes': {
      cpuMs: 2,
      handle: ({ host }) => ({ oldest: feedOf(host).head - KEPT_CHANGES, head: feedOf(host).head }),
    },
    'GET /export': {
      cpuMs: 200,
      handle({ host, state }, flow) {
        flow.fail(state.damage);
        return { head: feedOf(host).head };
      },
    },
  },
  controls: {
    '/storage/cleanup': (self) =>
      jsonResponse(200, {
        partial_uploads_removed: removeParts(self),
        packs_restored: scrub(self),
        error: self.state.damage?.message,
      }),
  },
  tick(self, tick) {
    feedOf(self.host).head += tick.due(CHANGES_PER_SECOND);
    verify(self);
    if (self.state.damage) logEvery(self, 10 * SECOND, 'error', self.state.damage.message);
  },
  problem: (self) => noRoom(self) ?? self.state.damage,
  gauges: ({ host }) => [volumeGauge(host, STORAGE_MOUNT)],
});
