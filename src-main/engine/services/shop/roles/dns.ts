import { defineRole } from '../role.ts';
import { queryOf } from '../serve.ts';

/** Service discovery: says where each service is. */
export const dns = defineRole({
  name: 'dns',
  calls: [],
  settings: {},
  start: () => null,
  routes: {
    'GET /resolve': {
      cpuMs: 1,
      handle({ world }, flow) {
        const address = world.fleet.dns.records.get(queryOf(flow.request).get('name') ?? '');
        if (!address) flow.fail({ status: 404, message: 'no such name' });
        return { address };
      },
    },
  },
});
