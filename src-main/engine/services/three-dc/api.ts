import { defineRole } from '../shop/role.ts';
import { ADDRESS, WORDS, whole } from '../shop/settings.ts';
import { readFiles } from './hdfs/client.ts';
import { ADDRESSES, writeEntries } from './ledger/client.ts';

/** What customers call, in the datacenter nearest to them. */
export const api = defineRole({
  name: 'api',
  calls: ['auth'],
  settings: {
    namenode_address: ADDRESS,
    ledger_addresses: ADDRESSES,
    ledger_password: WORDS,
    limit_checks: { ...whole(0), otherwise: 0 },
  },
  start: () => null,
  routes: {
    'POST /login': {
      cpuMs: 2,
      handle(_self, flow) {
        flow.call('auth', 'POST /login');
        return { token: 'issued' };
      },
    },
    'GET /statement': {
      cpuMs: 10,
      handle(self, flow) {
        flow.call('auth', 'GET /verify');
        readFiles(self, flow, self.config.namenode_address);
        return { statement: 'ready' };
      },
    },
    'POST /transfer': {
      cpuMs: 5,
      handle(self, flow) {
        flow.call('auth', 'GET /verify');
        const { ledger_addresses, ledger_password, limit_checks } = self.config;
        return { recorded_on: writeEntries(self, flow, ledger_addresses, ledger_password, limit_checks) };
      },
    },
  },
});
