import { attempt } from '../../world/errno.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { listen } from '../../world/network/sockets.ts';
import { flagValue, report, type ServiceKind, StartFailure } from '../service.ts';
import type { Response } from '../traffic/http.ts';

export const DASHBOARD_PORT = 8080;
const BACKLOG = 128;
const UNCONFIGURED: Response = {
  status: 503,
  headers: [['Content-Type', 'text/plain; charset=utf-8']],
  body: 'no data source is configured\n',
};

/** A third party's web tool that nobody has finished setting up. Like many, it takes port 8080 unless told otherwise. */
export const dashboard: ServiceKind<{ port: number }, null> = {
  program: 'dashboard',
  load(_, argv) {
    const port = Number(flagValue(argv, '--port') ?? DASHBOARD_PORT);
    if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new StartFailure('invalid value for --port');
    return { port };
  },
  start(placed, { port }) {
    const failure = attempt(() => listen(placed.host, placed.process, { address: ANY_ADDRESS, port }, BACKLOG));
    if (failure) throw new StartFailure(`listen tcp :${port}: bind: ${failure.message.toLowerCase()}`);
    report(placed, `serving on :${port} (change it with --port)`);
    return null;
  },
  serve: (_, { request }) => [{ count: request.count, ms: 1, response: UNCONFIGURED }],
};
