import type { FaultKind } from '../fault.ts';
import { reconnectHerd } from './reconnect-herd.ts';
import { regexCpu } from './regex-cpu.ts';
import { slowDependency } from './slow-dependency.ts';

export const LOAD_FAULTS: readonly FaultKind[] = [reconnectHerd, regexCpu, slowDependency];
