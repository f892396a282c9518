import { z } from 'zod';
import { UserError } from '../../../errors.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { isAddress } from '../../../world/network/addresses.ts';
import { parseYamlFile } from '../../../yaml-file.ts';
import { type Placed, requireSettings, StartFailure } from '../../service.ts';

export const PATRONI_FILE = '/etc/patroni/patroni.yml';
export const REST_PORT = 8008;
export const RAFT_PORT = 2222;

/** The cluster's dynamic configuration, in seconds. */
export const TIMING = { loop_wait: 10, retry_timeout: 10, ttl: 30 } as const;

const RaftAddress = z
  .string()
  .refine((text) => text.endsWith(`:${RAFT_PORT}`), `a port other than ${RAFT_PORT} is not simulated`)
  .transform((text) => text.slice(0, text.lastIndexOf(':')))
  .refine(isAddress, 'a host name is not simulated here; give an address');

const PatroniFile = z.strictObject({
  scope: z.string(),
  name: z.string(),
  raft: z.strictObject({ self_addr: RaftAddress, partner_addrs: z.array(RaftAddress).default([]) }),
  /** A member without this holds no data, and only votes. */
  postgresql: z.strictObject({ use_pg_rewind: z.boolean().default(false) }).optional(),
});
export type PatroniConfig = z.infer<typeof PatroniFile>;

/** Throws `StartFailure`. */
export function loadPatroniFile(placed: Placed, argv: readonly Bytes[]): PatroniConfig {
  const path = argv[1] ?? PATRONI_FILE;
  const text = requireSettings(placed, path);
  try {
    return parseYamlFile(text, path, PatroniFile);
  } catch (error) {
    throw error instanceof UserError ? new StartFailure(error.message) : error;
  }
}
