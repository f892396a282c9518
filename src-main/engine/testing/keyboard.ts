import { Job } from '../kernel/job.ts';
import { login } from '../kernel/login.ts';
import { type Keystroke, Terminal } from '../kernel/terminal.ts';
import { decodeUtf8, encodeUtf8 } from '../text/bytes.ts';
import type { Signal } from '../world/signals.ts';
import { sandbox, singleHost } from './sandbox.ts';

/** A login shell on a healthy fleet. Each call returns what the terminal printed since the last one. */
export function keyboard({ user = 'user', attended = true, fleet = singleHost } = {}) {
  const { machine, world, host } = sandbox(1, fleet);
  let printed = '';
  const terminal = new Terminal('pts/0', attended, {
    output: (text) => {
      printed += text;
    },
    prompted: () => {},
    lineTaken: () => new Job(world.now),
    stepEnding: () => 0,
    stepEnded: () => {},
  });
  login(machine, { host, user, terminal, job: new Job(world.now), argv: ['-bash'] });
  const wait = (ms: number) => {
    machine.runUntil(world.now + ms);
    if (machine.crashes.length > 0) throw machine.crashes[0];
    const text = decodeUtf8(printed);
    printed = '';
    return text;
  };
  const send = (keystroke: Keystroke) => {
    terminal.typed.push(keystroke);
    return wait(0);
  };
  const signal = (name: Signal) => {
    terminal.signal(name);
    return wait(0);
  };
  wait(0);
  const type = (line: string) => send({ kind: 'line', text: encodeUtf8(line) });
  return { machine, world, host, terminal, type, send, signal, wait };
}
