import { readFileSync } from 'node:fs';
import { type Fleet, parseFleet } from '../fleets/fleet.ts';
import { runBatch } from '../kernel/batch.ts';
import { sandboxMachine } from '../sandbox.ts';
import { decodeUtf8, encodeUtf8 } from '../text/bytes.ts';
import { firstHost } from '../world/world.ts';

export const resource = (path: string) => readFileSync(new URL(`../../../resources/${path}`, import.meta.url), 'utf8');

const fleets = new Map<string, Fleet>();

export function fleetNamed(name: string) {
  const fleet = fleets.get(name) ?? parseFleet(name, (fileName) => resource(`fleets/${fileName}`));
  fleets.set(name, fleet);
  return fleet;
}

export const singleHost = fleetNamed('single-host');

/** A healthy fleet. Each `sh` is a new root `bash -c` on the same world. */
export function sandbox(seed = 1, fleet = singleHost) {
  const machine = sandboxMachine({ fleet, seed });
  const host = firstHost(machine.world);
  const sh = (script: string) => {
    const streams = { 1: '', 2: '' };
    const output = (text: string, fd: 1 | 2) => {
      streams[fd] += text;
    };
    const status = runBatch(machine, { host, script: encodeUtf8(script), output });
    if (machine.crashes.length > 0) throw machine.crashes[0];
    return { stdout: decodeUtf8(streams[1]), stderr: decodeUtf8(streams[2]), status };
  };
  return { machine, world: machine.world, host, sh };
}

export const sh = (script: string) => sandbox().sh(script);
