import { type Bytes, linesOf, wordsOf } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { listen } from '../../world/network/sockets.ts';
import { filesOf, type Placed, readSettings, type ServiceKind, StartFailure } from '../service.ts';

interface RedisConfig {
  address: string;
  port: number;
  logFile: Bytes;
}

interface RedisState {
  hitShare: number;
}

/** Redis opens its log for each line, so it never holds a deleted one. */
function logServer(placed: Placed, config: RedisConfig, message: Bytes): void {
  const line = `${placed.process.pid}:M ${strftime('%d %b %Y %T.%3N', placed.world.now)} ${message}\n`;
  attempt(() => filesOf(placed).write(config.logFile, line, 'append'));
}

export const redis: ServiceKind<RedisConfig, RedisState> = {
  program: 'redis-server',
  load(placed, argv) {
    const text = attempt(() => readSettings(placed, argv[1] ?? ''));
    if (text instanceof SystemError)
      throw new StartFailure(`Fatal error, can't open config file '${argv[1]}': ${text.message}`);
    const settings = new Map(
      linesOf(text)
        .map(wordsOf)
        .map(([key, value]) => [key, value]),
    );
    return {
      address: settings.get('bind') ?? '0.0.0.0',
      port: Number(settings.get('port') ?? 6379),
      logFile: settings.get('logfile') ?? '/dev/null',
    };
  },
  start(placed, config) {
    const { host, process } = placed;
    const failure = attempt(() => listen(host, process, config, 511));
    if (failure)
      throw new StartFailure(
        `Could not create server TCP listening socket ${config.address}:${config.port}: bind: ${failure.message}`,
      );
    process.title = `/usr/bin/redis-server ${config.address}:${config.port}`;
    process.memoryBytes = 214 * MIB;
    process.cpu = 0.004;
    logServer(placed, config, '* Ready to accept connections');
    return { hitShare: 0.9 };
  },
  onSignal: (_self, signal) => signal === 'HUP',
  shutDown(self) {
    logServer(self, self.daemon.config, '# User requested shutdown...');
    logServer(self, self.daemon.config, '# Redis is now ready to exit, bye bye...');
  },
};
