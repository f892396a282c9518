import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, linesOf, trim, wordsOf } from '../../text/bytes.ts';
import { table } from '../../text/table.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { printHistory } from './history.ts';
import { appHosts, HOST_OPTION, recording, runOn } from './hosts.ts';

const RELEASES = '/opt/app/releases';
const LINKED = 'basename "$(readlink /opt/app/current)"';
const RUNNING = String.raw`curl -s -m 2 localhost:8080/metrics | sed -n 's/^app_build_info{version="\(.*\)".*/\1/p'`;
const VERSION = /^\d[\w.-]*$/;
const USUAL_LINES = 20;
const VERBS = ['status', 'history', 'releases', 'to', 'rollback', 'restart'];

function* printStatus(proc: Proc, hosts: readonly string[]): Run {
  const script = `echo "$(${LINKED})"; echo "$(${RUNNING})"; systemctl is-active app; systemctl show app -p ActiveEnterTimestamp --value`;
  const rows = [['HOST', 'LINKED', 'RUNNING', 'UNIT', 'STARTED']];
  let status = 0;
  for (const host of hosts) {
    const text = yield* runOn(proc, host, script);
    const [linked = '', running = '', unit = 'unreachable', started = ''] = linesOf(text ?? '');
    rows.push([host, linked || '-', running || '-', unit, started || '-']);
    if (text === undefined) status = 1;
  }
  proc.print(table(rows, 'lllll', '  '));
  return status;
}

function* printReleases(proc: Proc, [host = '']: readonly string[]): Run {
  const script = `cd ${RELEASES} && for v in $(ls | sort -V); do echo "$v"; [ ! -f "$v/CHANGES" ] || sed 's/^/    /' "$v/CHANGES"; done`;
  const text = yield* runOn(proc, host, script);
  proc.print(text ?? '');
  return text === undefined ? 1 : 0;
}

/** What ran before this release was deployed. A rollback is no deploy, so a second one goes further back. */
function* releaseBefore(proc: Proc, host: string, current: Bytes): Run<Bytes> {
  const lines = linesOf((yield* runOn(proc, host, `grep -F ' deploy ' ${CHANGE_LOG} | tail -n 50`)) ?? '').map(wordsOf);
  const entry = lines.findLast(
    ([, verb, version, , was]) => verb === 'deploy' && version === current && was !== `${current})`,
  );
  const before = entry?.[4]?.replace(/\)$/, '') ?? '';
  if (!VERSION.test(before)) throw new CommandError(`${host}: ${CHANGE_LOG} does not say what ran before ${current}`);
  return before;
}

/** One host at a time. A host that does not come back stops it, so that the others go on serving. */
function* roll(proc: Proc, hosts: readonly string[], step: (host: string) => Run<Bytes | undefined>): Run {
  for (const [index, host] of hosts.entries()) {
    const done = yield* step(host);
    const untouched = hosts.slice(index + 1);
    if (done === undefined)
      throw new CommandError(
        `${host} failed${untouched.length > 0 ? `; left as they were: ${untouched.join(', ')}` : ''}`,
      );
    proc.print(`${host}: ${done}\n`);
  }
  return 0;
}

/** Without a version, it rolls back. */
function* switchOn(proc: Proc, host: string, wanted?: Bytes): Run<Bytes | undefined> {
  const [current, ...unpacked] = wordsOf((yield* runOn(proc, host, `${LINKED} && ls ${RELEASES}`)) ?? '');
  if (current === undefined) return undefined;
  const version = wanted ?? (yield* releaseBefore(proc, host, current));
  if (!unpacked.includes(version))
    throw new CommandError(`${host} has no release ${version}, only ${unpacked.join(', ')}`);
  const running = trim((yield* runOn(proc, host, RUNNING)) ?? '');
  if (version === current && version === running) return `runs ${version} already`;
  const change = `${wanted ? 'deploy' : 'rollback'} ${version} (was ${current})`;
  const script = `sudo ln -sfn releases/${version} /opt/app/current && ${recording(proc, change)} && sudo systemctl restart app`;
  return (yield* runOn(proc, host, script)) === undefined ? undefined : `${current} -> ${version}, up`;
}

function* restartOn(proc: Proc, host: string): Run<Bytes | undefined> {
  return (yield* runOn(proc, host, 'sudo systemctl restart app')) === undefined ? undefined : 'restarted, up';
}

export const deploy = defineCommand({
  name: 'deploy',
  image: 'release-tools',
  summary: "see what has changed in the fleet, and switch the app's release",
  usage: '[-H HOST]... [status | history [-n COUNT] | releases | to VERSION | rollback | restart]',
  notes: `status    the release that each host links to, and the one that it runs
history   every host's ${CHANGE_LOG}, as one list
releases  what is unpacked in ${RELEASES}, with each release's notes
to        switch to a release
rollback  switch to what ran before this release; again, to go further back
restart   restart the app, as it needs after a change to /etc/app.conf

The last three go host by host, over ssh, and stop at a host whose app does not start.
None of them touches settings or feature flags.`,
  options: {
    ...HOST_OPTION,
    count: { flags: '-n', value: 'COUNT', help: `show this many changes, not ${USUAL_LINES}` },
  },
  complete: (_proc, operands) => (operands.length === 0 ? VERBS : []),
  *run(proc, { options, operands: [verb = 'status', ...words] }): Run {
    if (!VERBS.includes(verb)) throw new UsageError(`unknown verb "${verb}"; choose from ${VERBS.join(', ')}`);
    const [version = ''] = words;
    if (verb === 'to' && (words.length !== 1 || !VERSION.test(version)))
      throw new UsageError('to takes one version, such as 2.14.0');
    if (verb !== 'to' && words.length > 0) throw new UsageError(`${verb} takes no arguments`);
    if (!/^[1-9]\d*$/.test(options.count ?? '1')) throw new UsageError(`invalid count "${options.count}"`);
    proc.consulted('deploy');
    if (verb === 'history') {
      const hosts = options.hosts.length > 0 ? options.hosts : [...proc.world.hosts.keys()];
      return yield* printHistory(proc, hosts, Number(options.count ?? USUAL_LINES));
    }
    const hosts = appHosts(proc, options.hosts);
    if (verb === 'status') return yield* printStatus(proc, hosts);
    if (verb === 'releases') return yield* printReleases(proc, hosts);
    if (verb === 'restart') return yield* roll(proc, hosts, (host) => restartOn(proc, host));
    return yield* roll(proc, hosts, (host) => switchOn(proc, host, words[0]));
  },
});
