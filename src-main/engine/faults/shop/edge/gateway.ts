import { z } from 'zod';
import { settingsPath } from '../../../services/shop/settings.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { inSettings, inStatus, passesItsCheck, post, withCallers } from '../props.ts';

/** Just long enough to trip the breaker. If dns is down already, it stays down. */
const DNS_BLIP =
  'if systemctl is-active --quiet dns; then sudo systemctl stop dns; sleep 8; sudo systemctl start dns; fi';

export const rateLimitZero = defineFault({
  name: 'rate_limit_zero',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world } = stage;
    stage.strike('config gateway rate_limit=0');
    return {
      components: ['gateway'],
      causes: ['bad-config', 'limit'],
      involves: ['gateway', 'loadbalancer'],
      repair: passesItsCheck('gateway'),
      clues: [
        inStatus('gateway', {
          finding: 'The gateway turns customers away with 429',
          line: /over the rate limit|gateway answered 429/,
        }),
        inSettings('gateway', { finding: 'Its limit is no requests at all', line: /rate_limit = 0\b/ }),
      ],
      fixHint: 'Here a limit of 0 admits nobody. Set one that is well above the usual traffic.',
      fix: [
        {
          command: 'config gateway rate_limit=400',
          why: 'Customers send about 60 requests a second. Leave room for a rush.',
        },
      ],
      moves: [
        {
          kind: 'fix',
          command: `sudo sed -i 's/^rate_limit = 0/rate_limit = 1000/' ${settingsPath('gateway')}; restart_service gateway`,
        },
        { kind: 'useless', command: 'restart_service gateway' },
        { kind: 'useless', command: post(world, 'gateway', '/gateway/reset_circuit') },
      ],
      chain: [
        "Before a sale, someone set the gateway's rate limit to 0, thinking that it meant no limit.",
        'The gateway takes it at its word, and admits nobody.',
        'Every customer gets 429, while the services behind it stand idle.',
      ],
      lesson:
        'Zero means unlimited in one program and nothing at all in the next. A wall of 429s at ordinary traffic points to the limit, not to the customers. Watch the graphs after any change to a setting.',
    };
  },
});

export const circuitBreakerStuck = defineFault({
  name: 'circuit_breaker_stuck',
  fleet: 'shop',
  canWait: true,
  /** Without a blip of its own, an earlier fault of the drill must make dns fail. */
  params: z.strictObject({ blip: z.boolean().default(true) }),
  inject(stage, { blip }) {
    const { world } = stage;
    stage.strike(['config gateway breaker_reset_seconds=0', ...(blip ? [DNS_BLIP] : [])].join('; '));
    const reset = post(world, 'gateway', '/gateway/reset_circuit');
    return {
      components: ['gateway'],
      causes: ['bad-config', 'hung'],
      involves: [...withCallers(world, 'gateway'), 'dns'],
      repair: passesItsCheck('gateway'),
      clues: [
        inStatus('gateway', {
          finding: "The gateway's breaker for dns is open",
          line: /circuit breaker for dns (is open|opened)/,
        }),
        inSettings('gateway', {
          finding: 'The breaker is set never to try again',
          line: /breaker_reset_seconds = 0\b/,
        }),
      ],
      fixHint: 'Once dns answers, the breaker guards against nothing. Close it, and let it close by itself next time.',
      fix: [
        { command: 'config gateway breaker_reset_seconds=10', why: 'Have an open breaker try again by itself.' },
        { command: reset, why: 'dns answers, so there is no need to wait.' },
      ],
      moves: [
        { kind: 'fix', command: reset },
        { kind: 'fix', command: 'restart_service gateway' },
        { kind: 'fix', command: 'config gateway breaker_reset_seconds=10' },
        { kind: 'useless', command: 'restart_service dns' },
      ],
      chain: [
        "The gateway's breaker was set to stay open until someone resets it.",
        blip
          ? 'dns was down for ten seconds of maintenance, and the breaker opened.'
          : 'When dns failed, the breaker opened.',
        'The gateway no longer asks dns, so it cannot learn that dns is back, and refuses every request.',
      ],
      lesson:
        'A breaker that never tries again turns a blip into an outage. When a caller blames a dependency that is healthy, look for state in the caller that remembers the failure.',
    };
  },
});
