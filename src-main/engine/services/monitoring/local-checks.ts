import type { Alert } from '#shared/panels.ts';
import { MINUTE } from '../../text/time.ts';
import { sliceContent, textOf } from '../../world/files/content.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import type { Host, World } from '../../world/world.ts';

const SILENT_MS = 3 * MINUTE;

/** A result begins with the check's exit status. One that stops reporting fires too, so removing it silences nothing. */
export function* localConditions(world: World, host: Host): Generator<Omit<Alert, 'since'>> {
  for (const { resultFile, ...alert } of host.localChecks ?? []) {
    const result = filesAsRoot(world, host).peek(resultFile);
    if (result?.kind !== 'file' || world.now - result.modifiedAt > SILENT_MS)
      yield { name: 'CheckSilent', severity: 'ticket', summary: `${host.name} has stopped reporting ${alert.name}` };
    else if (textOf(sliceContent(result.content, 0, 2)) !== '0 ') yield alert;
  }
}
