import { bytesOf } from '../../../../services/redis/keyspace.ts';
import { usedBytes } from '../../../../services/redis/memory.ts';
import { prepareToExit, save, saveInBackground } from '../../../../services/redis/saving.ts';
import { type Bytes, lowerCase } from '../../../../text/bytes.ts';
import { MIB } from '../../../../text/sizes.ts';
import { SECOND } from '../../../../text/time.ts';
import { endProcess } from '../../../../world/processes.ts';
import { info } from './info.ts';
import { fail, find, type Handlers, integerIn, MANY, OK, type Reply, type Request, SYNTAX_ERROR } from './request.ts';

const seconds = (time: number): number => Math.floor(time / SECOND);

function shutDown({ proc, server }: Request, args: Bytes[]): Reply {
  const flags = new Set(args.map(lowerCase));
  if (flags.has('abort')) fail(flags.size > 1 ? SYNTAX_ERROR : 'ERR No shutdown in progress.');
  const isKnown = [...flags].every((flag) => ['save', 'nosave', 'now', 'force'].includes(flag));
  if (!isKnown || (flags.has('save') && flags.has('nosave'))) fail(SYNTAX_ERROR);
  const saves = flags.has('save') || (!flags.has('nosave') && server.daemon.config.save !== '');
  if (!prepareToExit(server, saves, flags.has('force'))) fail('ERR Errors trying to SHUTDOWN. Check logs.');
  proc.changed('unit', 'shut down', server.process.unit ?? server.process.name);
  endProcess(server.host, server.process, { status: 0 });
  return { text: '' };
}

function diagnosis({ server }: Request): string {
  const { data, peakBytes } = server.daemon.state;
  const used = usedBytes(data);
  if (used < 5 * MIB) {
    return "Hi Sam, this instance is empty or is using very little memory, my issues detector can't be used in these conditions.";
  }
  if (peakBytes <= 1.5 * used) {
    return "Hi Sam, I can't find any memory issue in your instance. I can only account for what occurs on this base.";
  }
  return 'Sam, I detected a few issues in this Redis instance memory implants:\n\n * Peak memory: In the past this instance used more than 150% the memory that is currently using.';
}

export const ADMIN_HANDLERS: Handlers = {
  info: {
    takes: [0, MANY],
    run({ proc, server }, sections) {
      const text = info(server, sections);
      proc.spend(text.length);
      return { text };
    },
  },
  role: { takes: [0, 0], run: () => ['master', 0, []] },
  time: { takes: [0, 0], run: ({ proc: { world } }) => [seconds(world.now), (world.now % SECOND) * 1000].map(String) },
  lastsave: { takes: [0, 0], run: ({ server }) => seconds(server.daemon.state.savedAt) },
  save: {
    takes: [0, 0],
    run(request) {
      request.visited += request.keys.size;
      request.proc.spend(request.server.daemon.state.data.realBytes / 8);
      request.proc.changed('data', 'saved', 'a snapshot of Redis');
      return save(request.server) ? OK : fail('ERR');
    },
  },
  bgsave: {
    takes: [0, MANY],
    run({ proc, server }, args) {
      if (!/^(schedule)?$/i.test(args.join(' '))) fail(SYNTAX_ERROR);
      proc.spend(server.daemon.state.data.realBytes / 8);
      proc.changed('data', 'saved', 'a snapshot of Redis');
      saveInBackground(server);
      return { status: 'Background saving started' };
    },
  },
  shutdown: { takes: [0, MANY], run: shutDown },
  'memory|doctor': { takes: [0, 0], run: (request) => ({ text: `${diagnosis(request)}\n` }) },
  'memory|usage': {
    takes: [1, MANY],
    run(request, [key = '', ...rest]) {
      if (!/^(samples \d+)?$/i.test(rest.join(' '))) fail(SYNTAX_ERROR);
      const value = find(request, key);
      return value ? bytesOf(key, value) : null;
    },
  },
  'slowlog|len': { takes: [0, 0], run: ({ server }) => server.daemon.state.slowLog.length },
  'slowlog|get': {
    takes: [0, 1],
    run({ server }, [text = '10']) {
      const count = integerIn(text);
      if (count < -1) fail('ERR count should be greater than or equal to -1');
      return server.daemon.state.slowLog
        .slice(0, count < 0 ? undefined : count)
        .map(({ id, at, microseconds, words, address, name }) => [id, seconds(at), microseconds, words, address, name]);
    },
  },
  'slowlog|reset': {
    takes: [0, 0],
    run({ server }) {
      server.daemon.state.slowLog = [];
      return OK;
    },
  },
};
