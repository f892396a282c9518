import type { Role } from '../role.ts';
import { auth } from './auth.ts';
import { billing } from './billing.ts';
import { cache } from './cache.ts';
import { config } from './config.ts';
import { dns } from './dns.ts';
import { email } from './email.ts';
import { frontend } from './frontend.ts';
import { gateway } from './gateway.ts';
import { loadbalancer } from './loadbalancer.ts';
import { metricsCollector } from './metrics-collector.ts';
import { notification } from './notification.ts';
import { payment } from './payment.ts';
import { scheduler } from './scheduler.ts';
import { search } from './search.ts';
import { storage } from './storage.ts';
import { worker } from './worker.ts';

const ALL = [
  auth,
  billing,
  cache,
  config,
  dns,
  email,
  frontend,
  gateway,
  loadbalancer,
  metricsCollector,
  notification,
  payment,
  scheduler,
  search,
  storage,
  worker,
];

/** The shop's services, by name. */
export const ROLES: ReadonlyMap<string, Role> = new Map(ALL.map((role) => [role.name, role as unknown as Role]));
