import type { ServiceKind } from '../service.ts';
import { microservice } from '../shop/microservice.ts';
import type { Role } from '../shop/role.ts';
import { api } from './api.ts';
import { auth } from './auth.ts';
import { datanode } from './hdfs/datanode.ts';
import { namenode } from './hdfs/namenode.ts';
import { patroni } from './ledger/patroni.ts';
import { webhooks } from './webhooks.ts';

const OWN = [api, auth, webhooks].map((role) => ({
  ...microservice(role as unknown as Role),
  program: `ledger-${role.name}`,
}));

export const THREE_DC_KINDS: readonly ServiceKind[] = [...OWN, datanode, namenode, patroni];
