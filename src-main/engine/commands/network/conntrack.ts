import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { lingerSeconds, type Series, seriesOn, trackedOn } from '../../world/network/churn.ts';
import { ephemeralPort } from '../../world/network/sockets.ts';

const BANNER = 'conntrack v1.4.7 (conntrack-tools):';
const LINES_AT_ONCE = 200;
const LINE_WORK = 4;

function* list(proc: Proc, { source, destination, port, tracked }: Series): Run<void> {
  const count = Math.floor(tracked);
  const linger = lingerSeconds(proc.host);
  for (let done = 0; done < count; done += LINES_AT_ONCE) {
    const lines = Array.from({ length: Math.min(LINES_AT_ONCE, count - done) }, (_, index) => {
      const from = ephemeralPort(proc.world.seed, source, done + index);
      const there = `src=${source} dst=${destination} sport=${from} dport=${port}`;
      const back = `src=${destination} dst=${source} sport=${port} dport=${from}`;
      return `tcp      6 ${from % linger} TIME_WAIT ${there} ${back} [ASSURED] mark=0 use=1`;
    });
    proc.spend(lines.length * LINE_WORK);
    proc.print(joinLines(lines));
    if (proc.shouldPause) yield* proc.pause();
  }
}

function statistics({ host }: Proc): string[] {
  const drops = host.churn?.drops ?? 0;
  return Array.from({ length: host.cores }, (_, core) => {
    const drop = Math.floor((drops + core) / host.cores);
    return `cpu=${core}   \tfound=0 invalid=0 insert=0 insert_failed=0 drop=${drop} early_drop=0 error=0 search_restart=0`;
  });
}

export const conntrack = defineCommand({
  name: 'conntrack',
  summary: "list, count or delete the kernel's tracked connections",
  usage: '-L | -D [-s ADDRESS] [-d ADDRESS] [--dport PORT] | -C | -S | -F',
  admin: true,
  image: 'web-tier',
  options: {
    list: { flags: '-L --dump', help: 'list the entries' },
    count: { flags: '-C --count', help: 'count them' },
    statistics: { flags: '-S --stats', help: "show each processor's counters" },
    remove: { flags: '-D --delete', help: 'delete the entries that match' },
    flush: { flags: '-F --flush', help: 'delete them all' },
    source: { flags: '-s --src --orig-src', value: 'ADDRESS', help: 'only those opened from there' },
    destination: { flags: '-d --dst --orig-dst', value: 'ADDRESS', help: 'only those opened to there' },
    protocol: { flags: '-p --proto', value: 'NAME', help: 'only tcp' },
    port: { flags: '--dport', value: 'PORT', help: 'only those opened to that port' },
  },
  notSimulated: '-E --event -G --get -I --create -U --update -o --output -z --zero -f --family --sport --state -n -g',
  notes: 'The table holds the short connections that services have closed. The few that stay open are left out.',
  *run(proc, { options, operands }): Run {
    const { host } = proc;
    if (operands.length > 0) throw new NotSimulated(`the table ${operands[0]}`);
    if ((options.protocol ?? 'tcp') !== 'tcp') throw new NotSimulated(`the protocol ${options.protocol}`);
    if (![options.list, options.count, options.statistics, options.remove, options.flush].includes(true))
      throw new UsageError('No command specified');
    if (!proc.isRoot)
      throw new CommandError('Operation failed: sorry, you must be root or get CAP_NET_ADMIN capability to do this');
    proc.consulted('conntrack');
    if (options.count || options.statistics) {
      proc.print(joinLines(options.count ? [String(trackedOn(host))] : statistics(proc)));
      return 0;
    }
    const chosen = seriesOn(host).filter(
      ({ source, destination, port }) =>
        options.flush ||
        ((options.source ?? source) === source &&
          (options.destination ?? destination) === destination &&
          Number(options.port ?? port) === port),
    );
    const total = chosen.reduce((sum, { tracked }) => sum + Math.floor(tracked), 0);
    if (!options.list) {
      const deleted = chosen.map((series) => ({ ...series }));
      for (const series of chosen) series.tracked = 0;
      proc.changed('setting', 'deleted', 'tracked connections');
      if (options.remove) for (const series of deleted) yield* list(proc, series);
    } else for (const series of chosen) yield* list(proc, { ...series });
    const outcome = `${total} flow entries have been ${options.list ? 'shown' : 'deleted'}.`;
    proc.printError(`${BANNER} ${options.flush ? 'connection tracking table has been emptied.' : outcome}\n`);
    return 0;
  },
});
