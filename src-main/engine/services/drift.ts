import { filesAsRoot } from '../world/files/files.ts';
import { programIn } from '../world/files/programs.ts';
import { runningService } from './kinds.ts';
import { type Placed, StartFailure } from './service.ts';
import { Systemd } from './systemd/units.ts';

const fingerprint = (config: unknown): string =>
  JSON.stringify(config, (_, value) => (value instanceof Map || value instanceof Set ? [...value] : value));

/** Whether a restart would bring up something else than what this daemon runs: other settings, build or unit. */
export function differsFromDisk(placed: Placed): boolean {
  const { world, host, process } = placed;
  const service = runningService(placed);
  if (!service) return false;
  const { argv, build, config } = service.self.daemon;
  const unit = host.units.get(process.unit ?? '');
  const binary = filesAsRoot(world, host).peek(argv[0] ?? '');
  const isSameBuild = binary !== undefined && (binary.mode & 0o111) !== 0 && programIn(binary)?.build === build;
  if (!unit || !isSameBuild || new Systemd(world, host).definitionOnDisk(unit)?.text !== unit.definition.text)
    return true;
  try {
    return fingerprint(service.kind.load(placed, argv)) !== fingerprint(config);
  } catch (error) {
    if (error instanceof StartFailure) return true;
    throw error;
  }
}
