import { safeStorage } from 'electron';
import type { Keyring } from '../api/models/keyring.ts';

/** Call it once the app is ready. */
export function systemKeyring(): Keyring | null {
  // Only Linux may have none, and to ask on macOS would bring up a dialog. `basic_text` has a password that is public.
  const isMissing =
    process.platform === 'linux' &&
    (safeStorage.getSelectedStorageBackend() === 'basic_text' || !safeStorage.isEncryptionAvailable());
  if (isMissing) return null;
  return { seal: (text) => safeStorage.encryptString(text), open: (sealed) => safeStorage.decryptString(sealed) };
}
