// The first version of an instructor's own drill or fleet.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, stringify, visit } from 'yaml';
import { type Drill, DrillFile } from '#engine/drills/drill.ts';
import { FILE_KINDS, type FileKind, schemaOf } from '#engine/drills/schemas.ts';
import { jsonText } from '#shared/escapes.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { UsageError, UserError } from '../errors.ts';
import { makeFolder, readText, writeWhole } from '../files.ts';
import { isGroupName, isPath, type Library, stemOf } from '../library.ts';
import type { Workspace } from '../workspace.ts';

export { FILE_KINDS, type FileKind };

export const USUAL_MODEL = 'process_recovery';

export const schemaText = (library: Library, kind: FileKind): string =>
  jsonText(schemaOf(kind, [...library.fleetFiles.keys()]));

/** One field, with `oneOf` and lists of plain words on one line. */
function field(name: string, value: unknown): string {
  const document = new Document({ [name]: value });
  visit(document, {
    Map(_, node) {
      node.flow = node.has('oneOf');
    },
    Seq(_, node) {
      node.flow = node.toJSON().every((item: unknown) => typeof item === 'string' && !item.includes(' '));
    },
  });
  return document.toString({ lineWidth: 100 }).trimEnd();
}

function drillText(id: string, model: Drill): string {
  const optional = (name: 'question' | 'solution' | 'setup' | 'stakeholders', example: string): string =>
    model[name]?.length ? field(name, model[name]) : example.replace(/^/gm, '# ');
  return `# The guide is docs/writing-drills.md. After each change, run: brownout check FILE

${field('id', id)}
version: 1 # raise it when a change makes earlier scores no longer comparable

# The player sees these two. Name the symptom, never the cause.
${field('title', `Draft: ${model.title}`)}
${field('story', model.story)}

type: ${model.type} # outage, latent, investigation or false-alarm
${model.question === undefined ? '' : `${field('question', model.question)}\n`}${field('fleet', model.fleet)}
level: ${model.level} # 1 to 5
minutes: ${model.minutes} # its length, and the span over which customer impact is counted
${field('tags', model.tags)}

# What breaks. Each kind brings its own clues, hints, solution and lesson: see docs/faults.md.
# The first is the one that a diagnosis should name. With "oneOf", the seed chooses.
${field('faults', model.faults)}

# Oddities that are real and harmless.
${field('decoys', model.decoys)}

# Shell lines that run as root on the simulated host, before the faults.
${optional('setup', 'setup:\n  - echo "Quiet night. Sam" > /home/user/handover.txt')}

# Questions, each put so many minutes after the page. The player answers with "incident update".
${optional('stakeholders', 'stakeholders:\n  - after: 2\n    from: Support\n    asks: What can we tell customers?')}
${model.solution ? `\n# This replaces the solution that the faults bring.\n${field('solution', model.solution)}\n` : ''}`;
}

/** The schema goes beside the file, so that the two can be moved and shared together. */
function writeStarter({ library, dataFolder }: Workspace, kind: FileKind, name: string, text: string): string {
  const path = isPath(name) ? name : join(dataFolder, `${kind}s`, `${name}.yaml`);
  if (existsSync(path)) throw new UserError(`${path} is there already, and was left as it is.`);
  makeFolder(dirname(path));
  writeWhole(join(dirname(path), `${kind}.schema.json`), schemaText(library, kind));
  writeWhole(path, `# yaml-language-server: $schema=${kind}.schema.json\n${text}`);
  return path;
}

/** `name` is an id, for a drill in the library, or a path. Gives the path. */
export function startDrill(workspace: Workspace, name: string, modelId: string): string {
  const { library } = workspace;
  const id = stemOf(name).toLowerCase().replace(/[ -]/g, '_');
  const [objection] = DrillFile.shape.id.safeParse(id).error?.issues ?? [];
  if (objection) throw new UsageError(`"${id}" cannot be an id: ${objection.message}, and begins with a letter.`);
  if (isGroupName(id) || library.shelf.drills.some((drill) => drill.id === id))
    throw new UserError(`The id ${id} is taken. Choose another.`);
  return writeStarter(workspace, 'drill', isPath(name) ? name : id, drillText(id, library.drillOrFile(modelId)));
}

/** A copy of a fleet, in which that fleet's faults can happen. */
export function startFleet(workspace: Workspace, name: string, modelName: string): string {
  const { library } = workspace;
  const { like } = library.fleet(modelName);
  const [objection] = DrillFile.shape.fleet.safeParse(stemOf(name)).error?.issues ?? [];
  if (objection) throw new UsageError(`"${stemOf(name)}" cannot be its name: ${objection.message}.`);
  if (library.fleetFiles.has(stemOf(name))) throw new UserError(`The name ${stemOf(name)} is taken. Choose another.`);
  const copy = readText(library.fleetFiles.get(modelName) ?? '', DRILL_FILE_BYTES).replace(/^# yaml-language.*\n/, '');
  const heading = `# The faults of this fleet can happen here too. The fields are in docs/fleets.md.\n${stringify({ like: modelName })}\n`;
  return writeStarter(workspace, 'fleet', name, like ? copy : heading + copy);
}
