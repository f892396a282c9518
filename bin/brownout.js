#!/usr/bin/env node
import { build } from '../scripts/setup/checkout.js';
import { runOnSupportedNode } from '../scripts/setup/node.js';
import { handOver, IS_ROOT, ROOT } from '../scripts/setup/system.js';
import { hasDisplay, prepareWindow } from '../scripts/setup/window.js';

const NO_DISPLAY = `There is no display to open a window on. You can play in this terminal instead:

  node bin/brownout.js drills
  node bin/brownout.js play disk_space_crisis
`;

/** @returns {Promise<number>} */
async function openApp() {
  if (!hasDisplay()) {
    console.error(NO_DISPLAY);
    return 1;
  }
  // Editors built on Electron set this in their terminals, and it would turn ours into a plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  // Chromium refuses to start as root with its sandbox on.
  return handOver(await prepareWindow(), IS_ROOT ? ['--no-sandbox', ROOT] : [ROOT], { env });
}

await runOnSupportedNode(async () => {
  const args = process.argv.slice(2);
  await build();
  if (args.length === 0) return openApp();
  const { main } = await import(new URL('../out/main/cli.js', import.meta.url).href);
  return main(args);
});
