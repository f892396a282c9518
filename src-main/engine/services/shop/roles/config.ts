import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import type { Files } from '../../../world/files/files.ts';
import { baseName } from '../../../world/files/paths.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { logEvent } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import type { Schema } from '../settings.ts';

export const VERSIONS_DIRECTORY = '/data/config/versions';
export const CURRENT_LINK = '/data/config/current';
export const PUBLISH_LOCK = '/data/config/publish.lock';
const REJECTION_MEMORY_MS = 30 * SECOND;
const LOCKED: Problem = { status: 423, message: `a publish is in progress (${PUBLISH_LOCK})` };
const NO_VERSION = unavailable(`${CURRENT_LINK} leads to no file`);

interface Published {
  version: Bytes;
  text: Bytes;
}

interface State {
  /** The last text that a client would not take. */
  rejected: { text: Bytes; at: number } | null;
}

type ConfigService = Member<Schema, State>;

const asItIs = (text: Bytes): Bytes => text;
const numberOf = (version: Bytes): number => Number(/^v(\d+)\.conf$/.exec(version)?.[1]);

export const currentVersion = (files: Files): Bytes =>
  baseName(files.peek(CURRENT_LINK, false)?.target || CURRENT_LINK);

function published(files: Files): Published | undefined {
  const inode = files.peek(CURRENT_LINK);
  return inode?.kind === 'file' ? { version: currentVersion(files), text: parseOnce(inode, asItIs) } : undefined;
}

function problem(self: ConfigService): Problem | undefined {
  const files = filesOf(self);
  const { rejected } = self.state;
  if (files.peek(PUBLISH_LOCK)) return LOCKED;
  if (files.peek(CURRENT_LINK)?.kind !== 'file') return NO_VERSION;
  const isRejected =
    rejected && self.world.now - rejected.at < REJECTION_MEMORY_MS && rejected.text === published(files)?.text;
  return isRejected ? unavailable(`clients reject ${currentVersion(files)}`) : undefined;
}

function previousVersion(files: Files): Bytes | undefined {
  const current = numberOf(currentVersion(files)) || Number.POSITIVE_INFINITY;
  const earlier = files.list(VERSIONS_DIRECTORY).filter((name) => numberOf(name) < current);
  return earlier.sort((a, b) => numberOf(a) - numberOf(b)).at(-1);
}

/** Hands out the settings that several services share. Each version is a file, and a link says which is current. */
export const config = defineRole({
  name: 'config',
  calls: [],
  settings: {},
  start: (): State => ({ rejected: null }),
  routes: {
    'GET /config': {
      cpuMs: 1,
      handle(self, flow) {
        const files = filesOf(self);
        if (files.peek(PUBLISH_LOCK)) flow.fail(LOCKED);
        return published(files) ?? flow.fail(NO_VERSION);
      },
    },
    'POST /rejections': {
      cpuMs: 1,
      handle(self) {
        self.state.rejected = { text: published(filesOf(self))?.text ?? '', at: self.world.now };
        return { noted: true };
      },
    },
  },
  controls: {
    // It undoes the last publish. One that never finished has not moved the link yet.
    '/config/rollback'(self) {
      const files = filesOf(self);
      const was = currentVersion(files);
      if (files.peek(PUBLISH_LOCK)) {
        files.unlink(PUBLISH_LOCK);
        logEvent(self, 'info', `aborted the publish in progress; ${was} stays current`);
        return jsonResponse(200, { current: was, aborted_publish: true });
      }
      const current = previousVersion(files);
      if (!current) return jsonResponse(409, { error: `there is no version before ${was}` });
      if (files.peek(CURRENT_LINK, false)) files.unlink(CURRENT_LINK);
      files.symlink(`versions/${current}`, CURRENT_LINK);
      logEvent(self, 'info', `rolled back from ${was} to ${current}`);
      return jsonResponse(200, { current, was });
    },
  },
  tick(self, tick) {
    const found = tick.due(0.1) > 0 ? problem(self) : undefined;
    if (found) logEvent(self, 'warn', found.message);
  },
  problem,
});
