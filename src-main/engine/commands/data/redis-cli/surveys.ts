import type { Run } from '../../../kernel/run.ts';
import { quoted } from '../../../services/redis/words.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { thrashing } from '../../../world/resources.ts';
import { repeatEvery } from '../../system/repeat.ts';
import { type Conversation, UNATTENDED_ROUNDS } from './conversation.ts';
import { errorIn, isArray, raw } from './format.ts';
import { human } from './handlers/info.ts';
import type { Reply } from './handlers/request.ts';
import { LinkError } from './link.ts';

const SCAN_BATCH = '1000';
const PINGS_PER_SECOND = 97;
const SERVER_MS = 0.08;
const STAT_WIDTHS = [11, 9, 8, 8, 20, 12];
const STAT_HEADING = `------- data ------ --------------------- load -------------------- - child -
keys       mem      clients blocked requests            connections
`;
const BIG_KEYS_HEADING = `
# Scanning the entire keyspace to find biggest keys as well as
# average sizes per key type.  You can use -i 0.1 to sleep 0.1 sec
# per 100 SCAN commands (not usually needed).

`;
const MEASURES = [
  { type: 'list', command: 'llen', unit: 'items' },
  { type: 'hash', command: 'hlen', unit: 'fields' },
  { type: 'string', command: 'strlen', unit: 'bytes' },
  { type: 'stream', command: 'xlen', unit: 'entries' },
  { type: 'set', command: 'scard', unit: 'members' },
  { type: 'zset', command: 'zcard', unit: 'members' },
];

function* ask({ link }: Conversation, ...words: Bytes[]): Run<Reply> {
  const reply = yield* link.send(words);
  const error = errorIn(reply);
  if (error) throw new LinkError(`ERROR: ${error}`);
  return reply;
}

function* eachBatch(conversation: Conversation, pattern: Bytes, take: (keys: Bytes[]) => Run<void>): Run<void> {
  let cursor = '0';
  do {
    const reply = yield* ask(conversation, 'scan', cursor, 'match', pattern, 'count', SCAN_BATCH);
    const [next = '0', keys = []] = isArray(reply) ? reply : [];
    cursor = raw(next);
    yield* take(isArray(keys) ? keys.map(raw) : []);
    if (conversation.pauseMs > 0) yield* conversation.proc.sleep(conversation.pauseMs);
  } while (cursor !== '0');
}

export function* scanKeys(conversation: Conversation, pattern: Bytes): Run<void> {
  const { proc, isRaw } = conversation;
  yield* eachBatch(conversation, pattern, function* (keys): Run<void> {
    proc.print(joinLines(isRaw ? keys : keys.map(quoted)));
    yield* proc.pause();
  });
}

export function* findBigKeys(conversation: Conversation): Run<void> {
  const { proc } = conversation;
  const expected = Number(yield* ask(conversation, 'dbsize'));
  const kinds = MEASURES.map((measure) => ({ ...measure, keys: 0, total: 0, biggest: '', most: -1 }));
  const ratio = (part: number, whole: number): string => (part / (whole || 1)).toFixed(2);
  let sampled = 0;
  let nameBytes = 0;
  proc.print(BIG_KEYS_HEADING);
  yield* eachBatch(conversation, '*', function* (keys): Run<void> {
    const progress = ratio(100 * sampled, expected).padStart(5, '0');
    for (const key of keys) {
      const type = raw(yield* ask(conversation, 'type', key));
      const kind = kinds.find((each) => each.type === type);
      if (!kind) continue;
      const size = Number(yield* ask(conversation, kind.command, key));
      sampled++;
      nameBytes += key.length;
      kind.keys++;
      kind.total += size;
      if (size <= kind.most) continue;
      Object.assign(kind, { biggest: quoted(key), most: size });
      proc.print(`[${progress}%] Biggest ${type.padEnd(6)} found so far '${kind.biggest}' with ${size} ${kind.unit}\n`);
    }
  });
  const summary = [
    '\n-------- summary -------\n',
    `Sampled ${sampled} keys in the keyspace!`,
    `Total key length in bytes is ${nameBytes} (avg len ${ratio(nameBytes, sampled)})\n`,
    ...kinds.flatMap(({ type, keys, biggest, most, unit }) =>
      keys > 0 ? `Biggest ${type.padStart(6)} found '${biggest}' has ${most} ${unit}` : [],
    ),
    '',
    ...kinds.map(
      ({ type, keys, total, unit }) =>
        `${keys} ${type}s with ${total} ${unit} (${ratio(100 * keys, sampled).padStart(5, '0')}% of keys, avg size ${ratio(total, keys)})`,
    ),
  ];
  proc.print(joinLines(summary));
}

export function* showStatistics(conversation: Conversation): Run<void> {
  const { proc, pauseMs } = conversation;
  let earlier: number | undefined;
  const rounds = proc.terminal?.attended ? undefined : UNATTENDED_ROUNDS;
  yield* repeatEvery(proc, pauseMs || SECOND, rounds, function* (round): Run<void> {
    const info = raw(yield* ask(conversation, 'info'));
    const field = (name: string): number => Number(info.split(`\n${name}:`)[1]?.split('\r', 1)[0]);
    const requests = field('total_commands_processed');
    const cells = [
      [...info.matchAll(/:keys=(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0),
      human(field('used_memory')),
      field('connected_clients'),
      field('blocked_clients'),
      `${requests} (+${requests - (earlier ?? requests)})`,
      field('total_connections_received'),
    ];
    earlier = requests;
    if (round % 20 === 0) proc.print(STAT_HEADING);
    proc.print(`${cells.map((cell, index) => String(cell).padEnd(STAT_WIDTHS[index] ?? 0)).join('')}\n`);
  });
}

/** One ping stands for a second's worth. A person's line is redrawn until Ctrl-C; anyone else gets one. */
export function* measureLatency(conversation: Conversation): Run<void> {
  const { proc, link, isRaw } = conversation;
  const isLive = proc.screen !== undefined && !isRaw;
  let [least, most, total, seconds] = [Number.POSITIVE_INFINITY, 0, 0, 0];
  do {
    const sentAt = proc.world.now;
    yield* link.send(['ping']);
    const ms = proc.world.now - sentAt + link.roundTripMs + SERVER_MS * thrashing(link.serverHost ?? proc.host);
    [least, most, total, seconds] = [
      Math.min(least, Math.floor(ms)),
      Math.max(most, Math.ceil(ms)),
      total + ms,
      seconds + 1,
    ];
    yield* proc.sleep(SECOND, isLive ? 'follow' : 'sleep');
    const [mean, samples] = [(total / seconds).toFixed(2), seconds * PINGS_PER_SECOND];
    const line = isRaw
      ? `${least} ${most} ${mean} ${samples}`
      : `min: ${least}, max: ${most}, avg: ${mean} (${samples} samples)`;
    proc.print(isLive ? `\r\x1b[2K${line}` : `${line}\n`);
  } while (isLive);
}
