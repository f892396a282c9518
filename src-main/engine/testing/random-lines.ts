import { quoteWord } from '#shared/shell-words.ts';
import { COMMANDS } from '../commands/index.ts';
import type { Episode } from '../episode.ts';
import { BUILTINS } from '../shell/builtins/index.ts';
import type { Dice } from '../world/chance.ts';
import { textOf } from '../world/files/content.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { walk } from '../world/files/walk.ts';
import { firstHost, type Host, type World } from '../world/world.ts';
import { AWKWARD_WORDS, commandLine, damaged, noise, REAL_LINES } from './fuzz.ts';
import { PROGRAMS, RUNNERS } from './programs.ts';

const MANUALS = [...COMMANDS, ...BUILTINS];
const LARGEST_CONFIG_BYTES = 8000;
const UNIT_VERBS = [
  'start',
  'stop',
  'restart',
  'restart',
  'reload',
  'status',
  'kill',
  'mask',
  'unmask',
  'reset-failed',
];

function filesUnder(world: World, host: Host, folder: string) {
  const visits = [...walk({ files: filesAsRoot(world, host), spend: () => {} }, folder)];
  return visits.filter((visit) => visit.kind === 'enter');
}

/** Gives what a careless player might type next in this episode: the drill's own moves, slips, and nonsense. */
export function randomLines(episode: Episode, dice: Dice): () => string {
  const { world, scenario } = episode.inside;
  const moves = [...episode.solution(), ...scenario.faults.flatMap((fault) => fault.moves)].map(
    ({ command }) => command,
  );
  const places = [...world.hosts.values()].map((host) => {
    const files = ['/etc', '/var/log', '/opt', '/srv'].flatMap((folder) => filesUnder(world, host, folder));
    const configs = files
      .filter(
        ({ path, inode }) => inode.kind === 'file' && inode.size < LARGEST_CONFIG_BYTES && !path.startsWith('/var'),
      )
      .map(({ path, inode }) => ({ path, text: textOf(inode.content) }));
    const prefix = host === firstHost(world) ? '' : `ssh ${host.name} `;
    return { configs, paths: files.map(({ path }) => path), units: [...host.units.keys()], prefix };
  });
  const words = [...AWKWARD_WORDS, ...world.hosts.keys(), ...moves.flatMap((move) => move.split(' '))];
  const somewhere = (make: (place: (typeof places)[number]) => string) => () => {
    const place = dice.pick(places);
    return place.prefix ? place.prefix + quoteWord(make(place)) : make(place);
  };

  const move = () => dice.pick(moves);
  const slip = () => damaged(dice, move());
  const command = somewhere(({ paths, units }) => {
    const [name, manual] = dice.pick(MANUALS);
    const operands = [dice.pick(paths), dice.pick(paths), dice.pick(units), dice.pick(words), dice.pick(words)];
    return `${dice.pick(['', 'sudo '])}${commandLine(dice, name, manual, operands)} < /dev/null | head -n 50`;
  });
  const config = somewhere(({ configs, units }) => {
    const { path, text } = dice.pick(configs);
    const readers = units.filter((unit) => path.includes(unit.slice(0, 4)));
    const write = `printf %s ${quoteWord(damaged(dice, text))} | sudo tee ${path} > /dev/null`;
    const unit = dice.pick(readers.length > 0 ? readers : units);
    return `${write}; sudo systemctl daemon-reload; sudo systemctl ${dice.pick(['restart', 'reload'])} ${unit}`;
  });
  const unit = somewhere(({ units }) => `sudo systemctl ${dice.pick(UNIT_VERBS)} ${dice.pick(units)}`);
  const program = () => {
    const language = dice.pick(Object.keys(PROGRAMS));
    return RUNNERS[language](quoteWord(damaged(dice, dice.pick(PROGRAMS[language]))));
  };
  const other = () => (dice.fraction() < 0.7 ? damaged(dice, dice.pick(REAL_LINES)) : noise(dice));
  const kinds = [move, move, slip, slip, command, command, command, config, unit, program, other];
  return () => dice.pick(kinds)();
}
