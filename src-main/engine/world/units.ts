import type { Bytes } from '../text/bytes.ts';
import type { Exit } from './processes.ts';

/** A unit file and its drop-ins, as systemd last loaded them. */
export interface UnitDefinition {
  readonly path: Bytes;
  readonly dropIns: readonly Bytes[];
  /** The text of all those files, to notice a change on disk. */
  readonly text: Bytes;
  /** Every `Key=value`, whatever its section. A key may be given several times. */
  readonly settings: ReadonlyMap<string, readonly Bytes[]>;
}

export type UnitResult =
  'success' | 'exit-code' | 'signal' | 'core-dump' | 'oom-kill' | 'start-limit-hit' | 'resources' | 'timeout';

export interface Unit {
  /** Without `.service`. */
  name: string;
  definition: UnitDefinition;
  /** `auto-restart` is the pause between a death and the restart that its policy asks for. */
  state: 'inactive' | 'activating' | 'active' | 'auto-restart' | 'failed';
  result: UnitResult;
  /** When it entered its state, and when it last started. */
  since: number;
  startedAt: number | null;
  mainPid: number | null;
  /** The commands that are still to run before it has started. */
  pendingCommands: Bytes[];
  /** A helper such as `ExecStartPre` or `ExecReload` that is running, and how the last one ended. */
  controlPid: number | null;
  controlExit: Exit | null;
  lastExit: { pid: number; exit: Exit } | null;
  /** The commands that have ended since it last started, such as `ExecStartPre=/usr/sbin/nginx -t`. */
  finished: { pid: number; command: Bytes; exit: Exit }[];
  /** Scripts that were asked to end, and when they will be killed if they have not. */
  stopping: { pid: number; killAt: number }[];
  /** Recent starts, for the start limit. */
  starts: number[];
  restarts: number;
}

export const settingOf = (unit: Unit, key: string): Bytes | undefined => unit.definition.settings.get(key)?.at(-1);
