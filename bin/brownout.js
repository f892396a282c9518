#!/usr/bin/env node
import { build } from '../scripts/setup/checkout.js';
import { runOnSupportedNode } from '../scripts/setup/node.js';
import { handOver, IS_ROOT, keepCompiledCode, ROOT } from '../scripts/setup/system.js';
import { hasDisplay, prepareWindow } from '../scripts/setup/window.js';

const NO_DISPLAY =
  'There is no display, so the app is served to a browser. "brownout play DRILL" plays in this terminal.';

/** @returns {Promise<number>} */
async function openApp() {
  // Editors built on Electron set this in their terminals, and it would turn ours into a plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const switches = env.BROWNOUT_SWITCHES?.match(/\S+/g) ?? [];
  // Chromium refuses to start as root with its sandbox on.
  return handOver(await prepareWindow(), [...(IS_ROOT ? ['--no-sandbox'] : []), ...switches, ROOT], { env });
}

await runOnSupportedNode(async () => {
  const args = process.argv.slice(2);
  await build();
  keepCompiledCode();
  if (args.length === 0 && hasDisplay()) return openApp();
  if (args.length === 0) console.error(NO_DISPLAY);
  const { main } = await import(new URL('../out/main/cli.js', import.meta.url).href);
  return main(args.length === 0 ? ['serve'] : args);
});
