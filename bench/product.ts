// The built product, on a data folder of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../scripts/setup/system.js';
import { prepareWindow, withDisplay } from '../scripts/setup/window.js';

export const BROWNOUT = [process.execPath, join(ROOT, 'bin/brownout.js')];
export const SERVE = [...BROWNOUT, 'serve', '--port', '0', '--json'];

const environmentFor = (home: string): NodeJS.ProcessEnv => ({ ...process.env, BROWNOUT_HOME: home });

export async function inNewHome<Value>(work: (home: string) => Value | Promise<Value>): Promise<Value> {
  const home = mkdtempSync(join(tmpdir(), 'brownout-bench-'));
  try {
    return await work(home);
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs a program to its end, and gives the JSON that it printed. */
export function reportOf<Report>([command = '', ...args]: readonly string[], home: string): Report {
  return JSON.parse(
    execFileSync(command, args, { env: environmentFor(home), encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}

/** Runs a server, which prints its address as JSON, for as long as `work` takes. */
export async function withServer<Value>(
  [command = '', ...args]: readonly string[],
  home: string,
  work: (server: { url: string; pid: number }) => Promise<Value>,
): Promise<Value> {
  const server = spawn(command, args, { env: environmentFor(home), stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(server, 'close');
  try {
    const [printed] = await Promise.race([once(server.stdout, 'data'), closed]);
    if (!Buffer.isBuffer(printed) || !server.pid) throw new Error(`${command} ended before it listened`);
    return await work({ url: JSON.parse(String(printed)).url, pid: server.pid });
  } finally {
    server.kill();
    await closed;
  }
}

/** Runs one of the scripts in `window`, which drive the real app. */
export async function reportOfWindow<Report>(script: string, home: string): Promise<Report> {
  await prepareWindow();
  const path = join(import.meta.dirname, 'window', script);
  return withDisplay(async () => reportOf([process.execPath, path], home));
}
