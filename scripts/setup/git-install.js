import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './system.js';

/**
 * To build a git URL, npm runs a second npm in a temporary clone. That one inherits `--global`, and so replaces the
 * folder that is being installed with a link to the clone, which is soon deleted. This puts the folder back.
 * The dependencies are bundled, or npm would be unpacking them into that folder meanwhile.
 * @returns {void}
 */
export function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_: gitUrls, npm_config_global_prefix: prefix } = process.env;
  if (!gitUrls || !prefix) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/brownout');
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(ROOT)) return;
  unlinkSync(folder);
  mkdirSync(folder);
}
