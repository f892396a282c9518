import { TEAM_SEATS } from '#shared/team.ts';
import { UserError } from '../errors.ts';
import type { Rights } from '../fleets/fleet.ts';
import { type Bytes, joinLines, linesOf } from '../text/bytes.ts';
import { type Files, filesAsRoot } from '../world/files/files.ts';
import { joinPath } from '../world/files/paths.ts';
import type { Host, World } from '../world/world.ts';

const FIRST_UID = 1100;
/** Every seat may read the logs. */
const LOG_READERS = 'adm';
const SYSTEMCTL = '/usr/bin/systemctl';
const SHARED_FILE = 0o060;
const SHARED_DIRECTORY = 0o2070;
const ORCHESTRATOR: Rights = { duties: 'Incident commander', groups: [], owns: [], units: [], sudo: [] };

function withMember(line: Bytes, groups: readonly string[], member: string): Bytes {
  if (!groups.includes(line.split(':', 1)[0] ?? '')) return line;
  return line.endsWith(':') ? line + member : `${line},${member}`;
}

/** In sudoers a `*` matches spaces too, so a second unit is ruled out, and so are the verbs that lead to a root shell. */
function unitRules(units: readonly string[]): string[] {
  if (units.length === 0) return [];
  const allowed = units.flatMap((unit) => [unit, `${unit}.service`]).map((unit) => `${SYSTEMCTL} * ${unit}`);
  return [...allowed, ...['* * *', 'edit *', 'link *'].map((words) => `!${SYSTEMCTL} ${words}`)];
}

function handOver(files: Files, path: Bytes, gid: number): void {
  const inode = files.peek(path, false);
  if (!inode || inode.kind === 'symlink') return;
  const isDirectory = inode.kind === 'directory';
  files.chown(path, { gid });
  files.chmod(path, inode.mode | (isDirectory ? SHARED_DIRECTORY : SHARED_FILE));
  for (const name of isDirectory ? files.list(path) : []) handOver(files, joinPath(path, name), gid);
}

function addAccount(world: World, host: Host, name: string, uid: number, rights: Rights): void {
  const { duties, groups, owns, units, sudo } = rights;
  const files = filesAsRoot(world, host);
  const home = `/home/${name}`;
  const joined = linesOf(files.read('/etc/group')).map((line) => withMember(line, [LOG_READERS, ...groups], name));
  files.write('/etc/group', joinLines([...joined, `${name}:x:${uid}:`]));
  files.write('/etc/passwd', `${name}:x:${uid}:${uid}:${name}:${home}:/bin/bash\n`, 'append');
  files.makeDirectories(home);
  files.chown(home, { uid, gid: uid });
  const map = `/home/${world.fleet.player}/README`;
  if (files.peek(map)) files.symlink(map, `${home}/README`);
  for (const path of owns) handOver(files, path, uid);
  const rules = [...unitRules(units), ...sudo].map((rule) => {
    const [, runAs = '(root)', command] = /^(\(.*?\))? *(.*)$/.exec(rule) ?? [];
    return `${name} ALL=${runAs} NOPASSWD: ${command}`;
  });
  if (rules.length > 0) files.write(`/etc/sudoers.d/${name}`, joinLines([`# ${duties}`, ...rules]), 'truncate', 0o440);
}

/** Gives each seat of a team an account on every host, so that the system itself refuses what a seat may not do. */
export function addTeamAccounts(world: World): void {
  const { team, name } = world.fleet;
  if (!team) throw new UserError(`The fleet ${name} gives no rights to a team: its file has no "team".`);
  for (const host of world.hosts.values()) {
    for (const [index, seat] of TEAM_SEATS.entries())
      addAccount(world, host, seat, FIRST_UID + index, seat === 'orchestrator' ? ORCHESTRATOR : team[seat]);
  }
}
