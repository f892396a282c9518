import { z } from 'zod';

/** The four golden signals. `errors` and `saturation` run from 0 to 1; `traffic` is in requests a second. */
const signals = { traffic: z.number(), errors: z.number(), p95Ms: z.number(), saturation: z.number() };

/** A figure of a service's own, such as the depth of a queue. `limit` is the most that it can be, if there is one. */
export const Gauge = z.object({ name: z.string(), value: z.number(), unit: z.string(), limit: z.number().nullable() });
export type Gauge = z.infer<typeof Gauge>;

export const ServiceHealth = z.object({
  name: z.string(),
  host: z.string(),
  /** Its region or datacenter, in a fleet that has several. */
  group: z.string().nullable(),
  /** What it takes itself for in its cluster, such as `leader`. */
  role: z.string().nullable(),
  gauges: z.array(Gauge),
  status: z.enum(['healthy', 'degraded', 'down']),
  /** The services that this one calls. */
  needs: z.array(z.string()),
  ...signals,
});
export type ServiceHealth = z.infer<typeof ServiceHealth>;

/** Requests from one service to another, as the caller sees them. */
export const CallHealth = z.object({ from: z.string(), to: z.string(), traffic: z.number(), errors: z.number() });
export type CallHealth = z.infer<typeof CallHealth>;

/** Above this share of failed requests, monitoring takes notice. */
export const ERROR_THRESHOLD = 0.05;
export const isFailing = ({ errors }: { errors: number }): boolean => errors > ERROR_THRESHOLD;

/** A cable between two hosts. Bandwidth is in megabits a second. */
export const LinkHealth = z.object({
  /** The interface at its `from` end. */
  device: z.string(),
  from: z.string(),
  to: z.string(),
  status: z.enum(['up', 'congested', 'down']),
  /** It is down in a healthy fleet too, until someone needs it. */
  isStandby: z.boolean(),
  used: z.number(),
  capacity: z.number(),
  latencyMs: z.number(),
});
export type LinkHealth = z.infer<typeof LinkHealth>;

/** Shares in use, from 0 to 1. */
export const HostHealth = z.object({
  name: z.string(),
  group: z.string().nullable(),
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
  /** From 0 to 1: the share of services that are healthy, times the share of customers that are served. */
  health: z.number(),
  services: z.array(ServiceHealth),
  calls: z.array(CallHealth),
  links: z.array(LinkHealth),
  hosts: z.array(HostHealth),
  alerts: z.array(Alert),
});
export type Frame = z.infer<typeof Frame>;
