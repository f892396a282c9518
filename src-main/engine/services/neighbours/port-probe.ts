import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { MINUTE, SECOND } from '../../text/time.ts';
import { isNewPeriod, periodsBegun } from '../../world/clock.ts';
import { connect } from '../../world/network/connect.ts';
import { readPlainSettings } from '../plain-settings.ts';
import { report, type ServiceKind } from '../service.ts';
import { openConnections } from '../traffic/opening.ts';

export const PROBE_CONFIG = '/etc/port-probe.conf';

const SETTINGS = {
  target: ['localhost:80', /^[\w.-]+:\d{1,5}$/],
  interval_ms: ['2000', /^[1-9]\d{0,7}$/],
} as const;

/** An uptime monitor. It connects and hangs up without a request, so no access log ever shows it. */
export const portProbe: ServiceKind<Record<keyof typeof SETTINGS, Bytes>, { probes: number }> = {
  program: 'port-probe',
  load: (placed) => readPlainSettings(placed, PROBE_CONFIG, SETTINGS),
  start(placed, { target }) {
    placed.process.memoryBytes = 14 * MIB;
    report(placed, `watching ${target}`);
    return { probes: 0 };
  },
  tick(self, seconds) {
    const { world, host, process, daemon } = self;
    const count = periodsBegun(world, Number(daemon.config.interval_ms));
    const [name = '', digits] = daemon.config.target.split(':');
    const target = { name, port: Number(digits), tls: false, timeoutMs: SECOND, connections: 'one each' } as const;
    const connection = connect(world, host, name, target.port, count);
    if (typeof connection !== 'string') openConnections(world, host, connection, target, count);
    process.cpu = (count / seconds) * 0.0002;
    daemon.state.probes += count;
    if (!isNewPeriod(world, MINUTE)) return;
    report(self, `${daemon.config.target}: ${daemon.state.probes} probes since the last report`);
    daemon.state.probes = 0;
  },
};
