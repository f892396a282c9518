import { MIB } from '../text/sizes.ts';
import { attempt } from '../world/errno.ts';
import { ANY_ADDRESS } from '../world/network/addresses.ts';
import { listen } from '../world/network/sockets.ts';
import { report, type ServiceKind, StartFailure } from './service.ts';

const SMTP_PORT = 25;

/** A mail relay. What it is handed leaves the fleet, so all that matters here is whether it can be reached. */
export const postfix: ServiceKind<null, null> = {
  program: 'postfix-master',
  load: () => null,
  start(placed) {
    const { host, process } = placed;
    const failure = attempt(() => listen(host, process, { address: ANY_ADDRESS, port: SMTP_PORT }, 100));
    if (failure) throw new StartFailure(`fatal: bind 0.0.0.0 port ${SMTP_PORT}: ${failure.message}`);
    process.memoryBytes = 5 * MIB;
    report(placed, 'daemon started -- version 3.7.11', { tag: 'postfix/master' });
    return null;
  },
  onSignal: (_self, signal) => signal === 'HUP',
  shutDown: (self) => report(self, 'terminating on signal 15', { tag: 'postfix/master' }),
  serve: (_self, { request, tls }) => [{ count: request.count, ms: 0, failure: tls ? 'not-tls' : 'not-http' }],
};
