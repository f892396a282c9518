import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { quoteWord } from '#shared/shell-words.ts';
import { temporaryFolder } from '../../history/testing/samples.ts';

const BIN = join(import.meta.dirname, '../../../bin/brownout.js');

export class Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly status: Promise<number | null>;
  stdout = '';
  stderr = '';

  constructor(home: string, command: string, args: string[]) {
    const { DISPLAY: _, WAYLAND_DISPLAY: __, ...env } = process.env;
    this.child = spawn(command, args, {
      cwd: home,
      env: { ...env, SHELL: '/bin/sh', BROWNOUT_PORT: '0', BROWNOUT_HOME: join(home, 'data') },
    });
    this.child.stdin.on('error', () => {});
    for (const name of ['stdout', 'stderr'] as const) {
      this.child[name].setEncoding('utf8').on('data', (text) => {
        this[name] += text;
      });
    }
    this.status = once(this.child, 'close').then(([status]) => status);
    onTestFinished(() => void this.child.kill());
  }

  /** Types, and waits for what should then appear. */
  async type(text: string, expected: string | RegExp): Promise<void> {
    const before = this.stdout.length;
    this.child.stdin.write(text);
    await vi.waitFor(() => expect(this.stdout.slice(before)).toMatch(expected), { timeout: 60_000 });
  }
}

/** The built command line, with a working folder and a history of its own. */
export class Brownout {
  readonly folder = temporaryFolder();
  readonly data = join(this.folder, 'data');

  start(args: string[]): Running {
    return new Running(this.folder, process.execPath, [BIN, ...args]);
  }

  /** On a pseudo-terminal, which util-linux's `script` provides. */
  startAtTerminal(args: string[]): Running {
    const command = [process.execPath, BIN, ...args].map(quoteWord).join(' ');
    // Without `exec`, dash stays on as the parent, and its own death by Ctrl-C becomes the status.
    return new Running(this.folder, 'script', ['-qefc', `exec ${command}`, '/dev/null']);
  }

  /** Runs shell text in which `brownout` is a command, and its data folder a file system of `size` that only it sees. */
  startOnSmallDisk(size: string, script: string): Running {
    const mount = `mkdir data && mount -t tmpfs -o size=${size} small data || exit`;
    const command = `brownout() { ${quoteWord(process.execPath)} ${quoteWord(BIN)} "$@"; }`;
    return new Running(this.folder, 'unshare', ['-rm', 'sh', '-c', [mount, command, script].join('\n')]);
  }

  async run(args: string[], input = '') {
    const running = this.start(args);
    running.child.stdin.end(input);
    return { status: await running.status, stdout: running.stdout, stderr: running.stderr };
  }

  async json(args: string[], input = '') {
    const { status, stdout, stderr } = await this.run([...args, '--json'], input);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }
}
