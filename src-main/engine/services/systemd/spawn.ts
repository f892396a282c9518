import type { Bytes } from '../../text/bytes.ts';
import { Accounts, loginEnvironment } from '../../world/accounts.ts';
import { asOomAdjustment, openFilesLimits } from '../../world/control-groups.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { EXECUTE } from '../../world/files/lookup.ts';
import { baseName } from '../../world/files/paths.ts';
import { programIn } from '../../world/files/programs.ts';
import { addProcess, asNiceness, endProcess, type Process } from '../../world/processes.ts';
import { settingOf, type Unit } from '../../world/units.ts';
import type { Host, World } from '../../world/world.ts';
import { becomeDaemon } from '../daemons.ts';
import { SERVICE_KINDS } from '../kinds.ts';
import { filesOf, type Placed, report } from '../service.ts';
import { environmentOf, splitQuoted } from './unit-file.ts';

/** systemd's exit statuses for a command that it could not set up. */
const NO_SUCH_DIRECTORY = 200;
const NO_SUCH_USER = 217;

function failSetUp(placed: Placed, step: string, status: number, reason: string): void {
  const { host, process } = placed;
  report(placed, `${process.unit}.service: Failed at step ${step} spawning ${process.title}: ${reason}`, {
    priority: 'err',
  });
  endProcess(host, process, { status });
}

function run(placed: Placed, unit: Unit, argv: Bytes[], isMain: boolean): void {
  const { host, process } = placed;
  const files = filesOf(placed);
  const inode = files.peek(argv[0] ?? '');
  const program = inode && files.can(inode, EXECUTE) ? programIn(inode) : undefined;
  const kind = isMain && program && SERVICE_KINDS.get(program.name);
  const tag = settingOf(unit, 'SyslogIdentifier') ?? process.name;
  if (kind) {
    process.executable = files.find(argv[0] ?? '').path;
    for (const line of becomeDaemon(placed, kind, program, argv)) report(placed, line, { tag });
  } else {
    process.role = 'task';
    host.launches.push({ pid: process.pid, argv, journalAs: tag });
  }
}

/** Runs one `Exec…=` line of a unit. If the process cannot be set up, it has already exited when this returns. */
export function spawnForUnit(world: World, host: Host, unit: Unit, line: Bytes, isMain: boolean): Process {
  const accounts = new Accounts(world, host);
  const files = filesAsRoot(world, host);
  const user = accounts.user(settingOf(unit, 'User') ?? 0);
  const env = new Map([...(user ? loginEnvironment(user) : []), ...environmentOf(files, unit.definition)]);
  if (unit.mainPid !== null) env.set('MAINPID', String(unit.mainPid));
  const expand = (word: Bytes): Bytes =>
    word.replace(/\$\$|\$\{(\w+)\}|^\$(\w+)$/g, (_, braced, bare) =>
      (braced ?? bare) ? (env.get(braced ?? bare) ?? '') : '$',
    );
  const argv = splitQuoted(line.replace(/^-/, '')).map(expand);
  const credentials = user && accounts.credentials(user);
  const gid = accounts.group(settingOf(unit, 'Group') ?? '')?.gid;
  const openFiles = openFilesLimits(settingOf(unit, 'LimitNOFILE'));
  const process = addProcess(world, host, host.processes.get(1), {
    role: 'scenery',
    name: baseName(argv[0] ?? ''),
    title: argv.join(' '),
    unit: unit.name,
    cwd: settingOf(unit, 'WorkingDirectory') ?? '/',
    env: Object.freeze(env),
    openFilesLimit: openFiles.soft,
    hardOpenFilesLimit: openFiles.hard,
    oomAdjustment: asOomAdjustment(Number(settingOf(unit, 'OOMScoreAdjust'))),
    niceness: asNiceness(Number(settingOf(unit, 'Nice'))),
    ...credentials,
    ...(gid === undefined ? {} : { gid, groups: [gid, ...(credentials?.groups ?? [])] }),
  });
  const placed = { world, host, process };
  if (!user) failSetUp(placed, 'USER', NO_SUCH_USER, 'No such process');
  else if (!files.peek(process.cwd)) failSetUp(placed, 'CHDIR', NO_SUCH_DIRECTORY, 'No such file or directory');
  else run(placed, unit, argv, isMain);
  return process;
}
