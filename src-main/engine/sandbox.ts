import { COMMANDS } from './commands/index.ts';
import type { Drill } from './drills/drill.ts';
import { buildScenario, quietWorld } from './drills/scenario.ts';
import type { Fleet } from './fleets/fleet.ts';
import { runBatch } from './kernel/batch.ts';
import { Machine } from './kernel/machine.ts';
import { Stream } from './kernel/streams.ts';
import { type Bytes, encodeUtf8, fromByteArray, toByteArray } from './text/bytes.ts';
import { firstHost } from './world/world.ts';

export interface SandboxSetup {
  fleet: Fleet;
  /** Without one, nothing is wrong. */
  drill?: Drill;
  seed: number;
}

export interface SandboxIo {
  stdout(bytes: Uint8Array): void;
  stderr(bytes: Uint8Array): void;
  /** Called only when a command reads. Null is the end of the input. */
  stdin(): Uint8Array | null;
}

class OutsideInput extends Stream {
  readonly #io: SandboxIo;

  constructor(io: SandboxIo) {
    super();
    this.#io = io;
  }

  override take(): Bytes | null {
    const bytes = this.#io.stdin();
    return bytes?.length ? fromByteArray(bytes) : null;
  }
}

export function sandboxMachine({ fleet, drill, seed }: SandboxSetup): Machine {
  return new Machine(drill ? buildScenario(drill, fleet, seed).world : quietWorld(fleet, seed), COMMANDS);
}

/** Runs shell text as root, with nothing graded or recorded, and gives its exit status. */
export function runSandbox(setup: SandboxSetup, script: string, io: SandboxIo): number {
  const machine = sandboxMachine(setup);
  const output = (text: Bytes, fd: 1 | 2): void =>
    fd === 1 ? io.stdout(toByteArray(text)) : io.stderr(toByteArray(text));
  return runBatch(machine, {
    host: firstHost(machine.world),
    script: encodeUtf8(script),
    output,
    stdin: new OutsideInput(io),
  });
}
