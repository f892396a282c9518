import { z } from 'zod';
import { parseLsn } from '../../sql/values.ts';

const Filling = z.union([
  z.strictObject({ oneOf: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).min(1) }),
  z.strictObject({ between: z.tuple([z.number(), z.number()]) }),
  z.strictObject({ pattern: z.string(), plus: z.int().optional() }),
  z.strictObject({ writer: z.literal(true) }),
  z.strictObject({ everyMs: z.number() }),
]);

const ColumnSpec = z.strictObject({
  type: z.string(),
  key: z.boolean().optional(),
  notNull: z.boolean().optional(),
  default: z.string().optional(),
  fill: Filling.optional(),
});

const TableSpec = z.strictObject({
  /** Also the name of its file. */
  oid: z.int(),
  rows: z.int().min(0),
  rowBytes: z.int().min(1),
  columns: z.record(z.string(), ColumnSpec),
  /** The columns that have an index, besides the key. */
  indexed: z.array(z.string()).default([]),
});

const RoleSpec = z.strictObject({
  password: z.string().optional(),
  superuser: z.boolean().optional(),
  replication: z.boolean().optional(),
});

/** What a data directory holds at first, besides the `postgres` role and database. */
export const ClusterSpec = z.strictObject({
  roles: z.record(z.string(), RoleSpec),
  /** Without them, the rest is added to what an earlier image put in the directory. */
  databases: z
    .record(z.string(), z.strictObject({ oid: z.int(), owner: z.string(), tables: z.record(z.string(), TableSpec) }))
    .optional(),
  /** How far the log has been written. Without it, the server keeps no files in pg_wal. */
  lsn: z
    .string()
    .refine((text) => parseLsn(text) !== undefined, 'expected a place in the log, such as 4/2B000028')
    .optional(),
  slots: z.array(z.string()).optional(),
});
export type ClusterSpec = z.infer<typeof ClusterSpec>;
