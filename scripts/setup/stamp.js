import { createHash } from 'node:crypto';
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CACHE, say } from './system.js';

const POLL_MS = 100;

/**
 * @param {string | Buffer} data
 * @returns {string}
 */
export function digest(data) {
  return createHash('sha256').update(data).digest('hex');
}

/**
 * @param {string} folder
 * @param {string} version
 * @returns {boolean}
 */
export function isMade(folder, version) {
  return readIfPresent(stampOf(folder)) === version;
}

/**
 * Calls `make` unless `folder` already holds this version. The stamp is written last, so interrupted work is redone,
 * and under a lock, so of two processes one works and the other waits.
 * @param {string} folder
 * @param {string} version
 * @param {() => void} make
 * @returns {Promise<void>}
 */
export async function makeOnce(folder, version, make) {
  if (isMade(folder, version)) return;
  const lock = join(CACHE, `${digest(folder).slice(0, 16)}.lock`);
  if (!tryLock(lock)) {
    say(`waiting for another process to prepare ${folder}`);
    while (!tryLock(lock)) await setTimeout(POLL_MS);
  }
  try {
    if (isMade(folder, version)) return;
    rmSync(stampOf(folder), { force: true });
    make();
    writeFileSync(stampOf(folder), version);
  } finally {
    rmSync(lock, { force: true });
  }
}

/**
 * @param {string} folder
 * @returns {string}
 */
function stampOf(folder) {
  return join(folder, '.brownout-stamp');
}

/**
 * @param {string} lock
 * @returns {boolean}
 */
function tryLock(lock) {
  const owner = readIfPresent(lock);
  if (owner !== null && isRunning(Number(owner))) return false;
  if (owner !== null) rmSync(lock, { force: true });

  // A link appears with its content or not at all, so no one reads a lock that has no owner yet.
  const claim = `${lock}.${process.pid}`;
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(claim, String(process.pid));
  try {
    linkSync(claim, lock);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(claim);
  }
}

/**
 * @param {number} pid
 * @returns {boolean}
 */
function isRunning(pid) {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * @param {string} path
 * @returns {string | null}
 */
function readIfPresent(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT') return null;
    throw error;
  }
}
