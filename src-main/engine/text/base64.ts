import { type Bytes, fromByteArray } from './bytes.ts';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const VALUES = Uint8Array.from({ length: 128 }, (_, code) => ALPHABET.indexOf(String.fromCharCode(code)));

export function encodeBase64(bytes: Bytes): Bytes {
  const digits = new Uint8Array(Math.ceil((bytes.length * 4) / 3));
  for (let index = 0; index < digits.length; index++) {
    const bit = index * 6;
    const pair = (bytes.charCodeAt(bit >> 3) << 8) | bytes.charCodeAt((bit >> 3) + 1);
    digits[index] = ALPHABET.charCodeAt((pair >> (10 - (bit % 8))) & 63);
  }
  return fromByteArray(digits).padEnd(Math.ceil(digits.length / 4) * 4, '=');
}

/** Decodes a run of base64 digits, which has no padding or other characters. */
export function decodeBase64(digits: Bytes): Bytes {
  const valueAt = (index: number): number => VALUES[digits.charCodeAt(index)] ?? 0;
  const bytes = new Uint8Array(Math.floor((digits.length * 3) / 4));
  for (let index = 0; index < bytes.length; index++) {
    const first = Math.floor((index * 4) / 3);
    bytes[index] = ((valueAt(first) << 6) | valueAt(first + 1)) >> (4 - 2 * (index % 3));
  }
  return fromByteArray(bytes);
}
