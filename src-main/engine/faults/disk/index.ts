import type { FaultKind } from '../fault.ts';
import { debugLog } from './debug-log.ts';
import { deletedOpenFile } from './deleted-open-file.ts';
import { inodesFull } from './inodes-full.ts';
import { mountMissing } from './mount-missing.ts';
import { readonlyRemount } from './readonly-remount.ts';

export const DISK_FAULTS: readonly FaultKind[] = [debugLog, deletedOpenFile, inodesFull, mountMissing, readonlyRemount];
