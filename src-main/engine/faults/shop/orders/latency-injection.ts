import { z } from 'zod';
import { membersOf } from '../../../services/shop/microservice.ts';
import { ROLES } from '../../../services/shop/roles/index.ts';
import { settingsPath } from '../../../services/shop/settings.ts';
import { firstHost, type World } from '../../../world/world.ts';
import { defineFault } from '../../fault.ts';
import { SYSTEM_LOGS } from '../../props/paths.ts';
import { inSettings, ShopService, withCallers } from '../props.ts';

/** Longer than the most patient caller waits. */
const DELAY_MS = 12_000;

function runsUndelayed(world: World, service: string): boolean {
  const role = ROLES.get(service);
  const [member] = role ? membersOf(role, { world, host: firstHost(world) }) : [];
  return member?.config.inject_latency_ms === 0;
}

export const latencyInjection = defineFault({
  name: 'latency_injection',
  fleet: 'shop',
  canWait: true,
  params: z.strictObject({ target: ShopService }),
  inject(stage, { target }) {
    const { world, dice } = stage;
    const experiment = `experiment ${dice.between(210, 290)}`;
    stage.strike(`logger -t chaos '${experiment}: slowing ${target} for 30 s'
      config ${target} inject_latency_ms=${DELAY_MS}
      logger -t chaos -p err '${experiment}: runner lost its connection before the rollback step'`);
    return {
      components: [target],
      causes: ['bad-config'],
      involves: withCallers(world, target),
      repair: {
        goal: 'The service that was slow answers at its usual speed',
        isDone: (later) => runsUndelayed(later, target),
      },
      clues: [
        {
          command: 'journalctl -t chaos -n 5',
          why: `${target} is slow with no more traffic and an idle CPU. Look for what was done to it.`,
          finding: `A chaos experiment on ${target} never reached its rollback`,
          hint: 'One service became slow from one second to the next. What does the system log say happened then?',
          sources: SYSTEM_LOGS,
          line: new RegExp(experiment),
        },
        inSettings(target, { finding: `${target} is set to delay every request`, line: /inject_latency_ms = [1-9]/ }),
      ],
      fixHint: `The delay is in the settings of ${target}, so a restart brings it back. Take it out.`,
      fix: [
        {
          command: `config ${target} inject_latency_ms=0; sleep 10`,
          why: 'Do the rollback that the experiment never did.',
        },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i /inject_latency_ms/d ${settingsPath(target)}; restart_service ${target}` },
        { kind: 'useless', command: `restart_service ${target}` },
        { kind: 'useless', command: `config ${target} workers=1024` },
      ],
      chain: [
        `A chaos experiment added ${DELAY_MS / 1000} seconds to every request to ${target}, and died before undoing it.`,
        `Each request holds a worker for that long, so ${target} runs out of them with an idle CPU.`,
        'Its callers time out, and pass the failure on.',
      ],
      lesson:
        'Slow is worse than down, because every caller waits. Latency that jumps to a round number is a timer, not load. An experiment must end by itself when its runner dies.',
    };
  },
});
