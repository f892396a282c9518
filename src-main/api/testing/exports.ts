import type { ExportFormat, ExportOrder } from '#shared/exports.ts';
import { startExport } from '../exports/exports.ts';
import type { Workspace } from '../workspace.ts';

export function exportEpisodes(
  workspace: Workspace,
  ids: string[],
  format: ExportFormat,
  options: Partial<ExportOrder> = {},
): string {
  return [...startExport(workspace, { ids, format, ...options }).chunks].join('');
}
