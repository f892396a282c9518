import { Argument, type Command, Option } from 'commander';
import { quoteWord } from '#shared/shell-words.ts';
import {
  FILE_KINDS,
  type FileKind,
  schemaText,
  startDrill,
  startFleet,
  USUAL_MODEL,
} from '../../api/drills/starters.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { print, printJson, STDOUT, write } from '../output.ts';

interface Options {
  from: string;
  like?: string;
  json?: true;
}

export function addNew(program: Command, workspace: Workspace): void {
  program
    .command('new')
    .description('write a commented drill, or a fleet, to start from')
    .argument('[name]', 'an id, for a file in the data folder, or the path of a YAML file', 'my_drill')
    .option('--from <drill>', 'begin with the fleet and faults of this drill', USUAL_MODEL)
    .addOption(new Option('--like <fleet>', 'write a copy of this fleet, and no drill').conflicts('from'))
    .addOption(jsonOption())
    .action((name: string, { from, like, json }: Options) => {
      const path = like ? startFleet(workspace, name, like) : startDrill(workspace, name, from);
      const next = (like ? ['check'] : ['check', 'play']).map((verb) => `  brownout ${verb} ${quoteWord(path)}`);
      if (json) printJson({ path });
      else print([`Wrote ${path}`, 'Edit it, and then:', ...next].join('\n'));
    });
}

export function addSchema(program: Command, { library }: Workspace): void {
  program
    .command('schema')
    .description('print the JSON Schema that gives an editor completion')
    .addArgument(new Argument('[kind]', 'of file').choices(FILE_KINDS).default('drill'))
    .action((kind: FileKind) => write(STDOUT, schemaText(library, kind)));
}
