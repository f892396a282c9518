import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { Dice } from '../../world/chance.ts';

/** Draws that differ from process to process, and are the same when the run is repeated. */
export const diceOf = ({ world, host, process }: Proc): Dice =>
  new Dice(world.seed, `${host.name} ${process.pid} ${world.now}`);

export const uuidgen = defineCommand({
  name: 'uuidgen',
  summary: 'make a UUID',
  usage: '[-r]',
  options: { random: { flags: '-r --random', help: 'a random one, as always' } },
  notSimulated: '-t --time -n --namespace -N --name -m --md5 -s --sha1 -x --hex -h -V',
  *run(proc): Run {
    proc.print(`${diceOf(proc).uuid()}\n`);
    return 0;
  },
});
