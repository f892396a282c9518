import { z } from 'zod';

/** The four golden signals. `errors` and `saturation` run from 0 to 1; `traffic` is in requests a second. */
const signals = { traffic: z.number(), errors: z.number(), p95Ms: z.number(), saturation: z.number() };

export const ServiceHealth = z.object({
  name: z.string(),
  host: z.string(),
  status: z.enum(['healthy', 'degraded', 'down']),
  /** The services that this one calls. */
  needs: z.array(z.string()),
  ...signals,
});
export type ServiceHealth = z.infer<typeof ServiceHealth>;

/** Shares in use, from 0 to 1. */
export const HostHealth = z.object({
  name: z.string(),
  cpu: z.number(),
  memory: z.number(),
  disks: z.array(z.object({ mount: z.string(), used: z.number() })),
});
export type HostHealth = z.infer<typeof HostHealth>;

export const Alert = z.object({
  name: z.string(),
  summary: z.string(),
  severity: z.enum(['page', 'ticket']),
  since: z.number(),
});
export type Alert = z.infer<typeof Alert>;

/** What monitoring shows at one moment: symptoms, never causes. The top-level signals are the customers' view. */
export const Frame = z.object({
  ...signals,
  /** The share of the month's error budget that is left. */
  budget: z.number(),
  services: z.array(ServiceHealth),
  hosts: z.array(HostHealth),
  alerts: z.array(Alert),
});
export type Frame = z.infer<typeof Frame>;
