/** The system's store of secrets. Only a door can reach one. Both methods may throw. */
export interface Keyring {
  seal(text: string): Buffer;
  open(sealed: Buffer): string;
}

/** The address is sealed with the key, so an edited database cannot send the key elsewhere. */
const labelOf = (address: string): string => `${address}\n`;

/** Null if the keyring is missing or locked. */
export function sealKey(keyring: Keyring | null, address: string, key: string): string | null {
  try {
    return keyring?.seal(labelOf(address) + key).toString('base64') ?? null;
  } catch {
    return null;
  }
}

/** Null if it does not open, or was given for another address. */
export function openKey(keyring: Keyring | null, address: string, sealed: string): string | null {
  const label = labelOf(address);
  try {
    const text = keyring?.open(Buffer.from(sealed, 'base64'));
    return text?.startsWith(label) ? text.slice(label.length) : null;
  } catch {
    return null;
  }
}
