import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import type { Stream } from '../../kernel/streams.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { eachPath } from '../operands.ts';

export const tee = defineCommand({
  name: 'tee',
  summary: 'copy standard input to files and to standard output',
  usage: '[OPTION]... [FILE]...',
  options: {
    append: { flags: '-a --append', help: 'add to the files instead of replacing them' },
    ignoreInterrupts: { flags: '-i --ignore-interrupts', help: 'go on after Ctrl-C' },
  },
  notSimulated: '-p --output-error',
  *run(proc, { options, operands }): Run {
    if (options.ignoreInterrupts) proc.onSignal = (signal) => signal === 'INT';
    const outputs = new Set<{ name: Bytes; stream: Stream }>([{ name: "'standard output'", stream: proc.stream(1) }]);
    let status = eachPath(proc, operands, (path) => {
      outputs.add({ name: path, stream: proc.openToWrite(path, options.append ? 'append' : 'truncate') });
    });
    const input = proc.stdin;
    for (let segment = yield* input.segment(); segment !== null && outputs.size > 0; segment = yield* input.segment()) {
      for (const output of outputs) {
        const failure = attempt(() => proc.write(output.stream, segment));
        if (output.stream.congested && !output.stream.terminal) yield { ready: () => !output.stream.congested };
        if (!(failure instanceof SystemError)) continue;
        proc.warn(`${output.name}: ${failure.message}`);
        outputs.delete(output);
        status = 1;
      }
    }
    return status;
  },
});
