import { wordsOf } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { absolutePath, joinPath } from '../../world/files/paths.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { listen } from '../../world/network/sockets.ts';
import { endProcess } from '../../world/processes.ts';
import { filesOf, type Placed, type ServiceKind, StartFailure } from '../service.ts';
import { fatalConfigError, loadConfig, VERSION } from './config.ts';
import { dropDeadClients } from './connections.ts';
import { readDump } from './dump.ts';
import { type Data, emptyData } from './keyspace.ts';
import { expireCountedKeys, expireRealKeys, makeRoom, residentBytesFor, usedBytes } from './memory.ts';
import { prepareToExit, saveIfDue } from './saving.ts';
import type { RedisConfig } from './settings.ts';
import { blankState, log, logServer, type RedisState } from './state.ts';

const IDLE_CPU = 0.004;
const CPU_PER_COMMAND = 0.00001;

function giveUp(placed: Placed, config: RedisConfig, reason: string): never {
  if (config.logfile !== '') logServer(placed, config, `# ${reason}`);
  throw new StartFailure(reason);
}

function checkLog(placed: Placed, { dir, logfile }: RedisConfig): void {
  const opened = logfile && attempt(() => filesOf(placed).openToWrite(absolutePath(dir, logfile), 'append'));
  if (opened instanceof SystemError) throw fatalConfigError(`Can't open the log file: ${opened.message}`);
}

/** Hosts have no IPv6 here. An address with a dash before it may be missing. */
function openPorts(placed: Placed, config: RedisConfig): void {
  const port = Number(config.port);
  const words = wordsOf(config.bind).filter((word) => !word.includes(':'));
  if (port === 0 || words.length === 0) giveUp(placed, config, 'Configured to not listen anywhere, exiting.');
  for (const word of words) {
    const address = word.replace(/^-/, '').replace('*', ANY_ADDRESS).replace('localhost', '127.0.0.1');
    const failure = attempt(() => listen(placed.host, placed.process, { address, port }, +config['tcp-backlog']));
    if (!failure || (failure.code === 'EADDRNOTAVAIL' && word.startsWith('-'))) continue;
    giveUp(placed, config, `Could not create server TCP listening socket ${address}:${port}: bind: ${failure.message}`);
  }
  placed.process.title = `/usr/bin/redis-server ${words[0]}:${port}`;
}

function loadData(placed: Placed, config: RedisConfig): Data {
  const content = attempt(() => filesOf(placed).content(joinPath(config.dir, config.dbfilename)));
  if (content instanceof SystemError) {
    if (content.code === 'ENOENT') return emptyData();
    giveUp(placed, config, `Fatal error loading the DB: ${content.message}. Exiting.`);
  }
  const data = readDump(content, placed.world.now);
  if (typeof data === 'string') giveUp(placed, config, data);
  logServer(placed, config, '* DB loaded from disk');
  return data;
}

export const redis: ServiceKind<RedisConfig, RedisState> = {
  program: 'redis-server',
  load: loadConfig,
  start(placed, config) {
    const { world, process } = placed;
    checkLog(placed, config);
    logServer(
      placed,
      config,
      `# Redis version=${VERSION}, bits=64, commit=00000000, modified=0, pid=${process.pid}, just started`,
    );
    openPorts(placed, config);
    logServer(placed, config, `* Running mode=standalone, port=${config.port}.`);
    const data = loadData(placed, config);
    process.memoryBytes = residentBytesFor(data);
    process.cpu = IDLE_CPU;
    logServer(placed, config, '* Ready to accept connections');
    return { ...blankState(world.now), data };
  },
  onSignal(self, signal) {
    if (signal !== 'TERM' && signal !== 'INT') return signal === 'HUP' || signal === 'PIPE';
    if (prepareToExit(self)) endProcess(self.host, self.process, { status: 0 });
    else log(self, '# Errors trying to shut down the server. Check the logs for more information.');
    return true;
  },
  tick(self, seconds) {
    const { state } = self.daemon;
    dropDeadClients(self);
    expireRealKeys(self);
    expireCountedKeys(self, seconds);
    makeRoom(self);
    saveIfDue(self);
    if (seconds > 0) state.commandsPerSecond = Math.max(0, state.stats.commands - state.commandsAtLastTick) / seconds;
    state.commandsAtLastTick = state.stats.commands;
    state.peakBytes = Math.max(state.peakBytes, usedBytes(state.data));
    self.process.memoryBytes = residentBytesFor(state.data);
    self.process.cpu = Math.min(1, IDLE_CPU + state.commandsPerSecond * CPU_PER_COMMAND);
  },
};
