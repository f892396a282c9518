import { NotSimulated } from '../../../../errors.ts';
import { configFileIn, rewritten } from '../../../../services/redis/config.ts';
import { makeRoom } from '../../../../services/redis/memory.ts';
import { BadSetting, settingNamed } from '../../../../services/redis/settings.ts';
import { blankStats, log } from '../../../../services/redis/state.ts';
import { filesOf, readSettings } from '../../../../services/service.ts';
import { type Bytes, lowerCase } from '../../../../text/bytes.ts';
import { hasWildcards } from '../../../../text/glob.ts';
import { attempt, SystemError } from '../../../../world/errno.ts';
import {
  fail,
  type Handlers,
  MANY,
  matcherFor,
  OK,
  pairsOf,
  type Reply,
  type Request,
  SYNTAX_ERROR,
} from './request.ts';

function get(request: Request, args: Bytes[]): Reply {
  const patterns = args.map(lowerCase);
  for (const pattern of patterns) if (!hasWildcards(pattern)) settingNamed(pattern);
  const matchers = patterns.map((pattern) => matcherFor(request, pattern));
  return Object.entries(request.server.daemon.config)
    .filter(([name]) => matchers.some((matches) => matches(name)))
    .flat();
}

function valueToSet(name: Bytes, text: Bytes): Bytes {
  const setting = settingNamed(lowerCase(name));
  if (!setting) fail(`ERR Unknown option or number of arguments for CONFIG SET - '${name}'`);
  if (setting.lock === 'not-simulated') throw new NotSimulated(`changing ${name} without a restart`);
  try {
    if (setting.lock) throw new BadSetting(`can't set ${setting.lock} config`);
    return setting.read(text);
  } catch (error) {
    if (!(error instanceof BadSetting)) throw error;
    return fail(`ERR CONFIG SET failed (possibly related to argument '${name}') - ${error.message}`);
  }
}

/** Changes what is loaded and not the file, so a restart undoes it. */
function set({ proc, server }: Request, args: Bytes[]): Reply {
  if (args.length % 2 === 1) fail(SYNTAX_ERROR);
  const changes = pairsOf(args).map(([name, text]) => [lowerCase(name), valueToSet(name, text)] as const);
  server.daemon.config = Object.freeze({ ...server.daemon.config, ...Object.fromEntries(changes) });
  for (const [name] of changes) proc.changed('setting', 'set', `${name} in Redis`);
  makeRoom(server);
  return OK;
}

function rewrite({ proc, server }: Request): Reply {
  const path = configFileIn(server.daemon.argv) ?? fail('ERR The server is running without a config file');
  const files = filesOf(server);
  const draft = `${path}.${server.process.pid}`;
  const failure = attempt(() => {
    const old = files.peek(path);
    files.write(draft, rewritten(old ? readSettings(server, path) : '', server.daemon.config));
    files.chmod(draft, old?.mode ?? 0o644);
    files.rename(draft, path);
  });
  if (failure instanceof SystemError) {
    attempt(() => files.unlink(draft));
    log(server, `# CONFIG REWRITE failed: ${failure.message}`);
    fail(`ERR Rewriting config file: ${failure.message}`);
  }
  log(server, '# CONFIG REWRITE executed with success.');
  proc.changed('file', 'wrote', path);
  return OK;
}

export const CONFIG_HANDLERS: Handlers = {
  'config|get': { takes: [1, MANY], run: get },
  'config|set': { takes: [2, MANY], run: set },
  'config|rewrite': { takes: [0, 0], run: rewrite },
  'config|resetstat': {
    takes: [0, 0],
    run({ server }) {
      server.daemon.state.stats = blankStats();
      return OK;
    },
  },
};
