import { memoized } from '../../text/memoized.ts';

export const ANY_ADDRESS = '0.0.0.0';
export const LOOPBACK = '127.0.0.1';
/** Where people log in from. */
export const BASTION = '10.0.0.9';

const FOUR_OCTETS = /^(?:(?:25[0-5]|2[0-4]\d|[01]?\d?\d)(?:\.(?=\d)|$)){4}$/;

export const isAddress = memoized((text) => FOUR_OCTETS.test(text));

export const isLoopback = (address: string): boolean => address.startsWith('127.');

export const asNumber = memoized((address) => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0));

/** The first address of the network of that many bits that an address lies in. */
export function networkBase(address: string, bits: number): string {
  const base = bits === 0 ? 0 : (asNumber(address) >>> (32 - bits)) << (32 - bits);
  return [24, 16, 8, 0].map((shift) => (base >>> shift) & 255).join('.');
}

/** Each link is a network of four addresses. */
export const LINK_BITS = 30;

export function endAddresses(base: string): [string, string] {
  const plus = (step: number): string => base.replace(/\d+$/, (part) => String(Number(part) + step));
  return [plus(1), plus(2)];
}

/** Reads `default`, an address or a network, and gives it with its length. */
export function parsePrefix(text: string): string | undefined {
  const [, base = '', bits = '32'] = /^([\d.]+)(?:\/(\d\d?))?$/.exec(text === 'default' ? '0.0.0.0/0' : text) ?? [];
  return isAddress(base) && Number(bits) <= 32 ? `${networkBase(base, 32)}/${Number(bits)}` : undefined;
}

/** Whether a prefix has no bit set beyond its length. */
export function isWholeNetwork(prefix: string): boolean {
  const [base = '', bits] = prefix.split('/');
  return networkBase(base, Number(bits)) === base;
}

const partsOf = memoized((network) => {
  const [base = '', bits = '32'] = network.split('/');
  return { base: asNumber(base), bits };
});

/** Whether an address lies in a network such as `10.0.0.0/8`. A bare address is a network of one. */
export function inNetwork(address: string, network: string): boolean {
  const { base, bits } = partsOf(network);
  return bits === '0' || (asNumber(address) ^ base) >>> (32 - Number(bits)) === 0;
}
