import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LLAMA_SERVER } from '../scripts/setup/llama.js';

export const KEY = 'interop-key';
/** For each of the two slots. One token is about one byte. */
export const CONTEXT_TOKENS = 6144;

export interface LlamaServer {
  address: string;
  stop(): void;
}

/** A real llama-server on a free port of loopback, with a tiny model that writes gibberish. */
export function startLlamaServer(): Promise<LlamaServer> {
  const folder = mkdtempSync(join(tmpdir(), 'brownout-llama-'));
  const model = join(folder, 'tiny.gguf');
  execFileSync(process.execPath, [join(import.meta.dirname, 'tiny-gguf.js'), model]);
  const flags = `--host 127.0.0.1 --port 0 --api-key ${KEY} --alias tiny --jinja -c ${2 * CONTEXT_TOKENS} -np 2 -t 1 --seed 1 --offline`;
  const server = spawn(LLAMA_SERVER, ['-m', model, ...flags.split(' ')], { stdio: ['ignore', 'ignore', 'pipe'] });
  const stop = (): void => {
    // SIGTERM can hang in the middle of a stream.
    server.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', stop);
  return new Promise((resolve, reject) => {
    let log = '';
    server.on('error', reject).on('exit', () => reject(new Error(`llama-server ended:\n${log}`)));
    server.stderr.setEncoding('utf8').on('data', (text) => {
      log = (log + text).slice(-10_000);
      const [, address] = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log) ?? [];
      if (address) resolve({ address, stop });
    });
  });
}
