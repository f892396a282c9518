import { FLAGS_FILE, parseFlags } from '../../services/app/flags.ts';
import { appsIn } from '../../services/app/peers.ts';
import { DAY, HOUR, MINUTE } from '../../text/time.ts';
import type { Stage } from '../stage.ts';
import { logChange } from './changes.ts';
import { COLLEAGUES } from './web-tier.ts';

const CHORES = [
  'apt: security updates for tzdata and libxml2, no restart needed',
  'sshd: removed the key of a contractor who has left',
  'motd: link to the new on-call calendar',
  'apt: removed two old kernels',
  'inventory: added the cost-centre tag',
];

/** Flags that change only how a page looks. */
const COSMETIC_FLAGS = ['new_footer', 'search_suggestions', 'spring_banner'];

export const onAppHosts = (stage: Stage): Stage[] => appsIn(stage.world).map(({ host }) => stage.on(host.name));

/** A colleague sets a flag on every host, as the `flags` command would. */
export function setFlag(stage: Stage, name: string, value: string, agoMs = 0): void {
  const author = stage.dice.pick(COLLEAGUES);
  const time = stage.world.now - agoMs;
  for (const there of onAppHosts(stage)) {
    const text = there.files.peek(FLAGS_FILE) ? there.files.read(FLAGS_FILE) : '';
    const was = parseFlags(text).get(name)?.value;
    if (was === undefined || was === value) continue;
    there.files.write(FLAGS_FILE, text.replace(`${name} = ${was}`, `${name} = ${value}`));
    there.files.setModified(FLAGS_FILE, time);
    logChange(there, time, `flag ${name} ${value} (was ${was}) by ${author}`);
  }
}

export function flipCosmeticFlag(stage: Stage, agoMs = 0): void {
  setFlag(stage, stage.dice.pick(COSMETIC_FLAGS), stage.dice.pick(['20%', '50%', '75%', 'on']), agoMs);
}

/** A team changes something every day, so there is always a recent change to blame. These harm nothing. */
export function makeRoutineChanges(stage: Stage): void {
  const { world, dice } = stage;
  const hosts = onAppHosts(stage);
  const first = dice.between(0, CHORES.length - 2);
  for (const chore of CHORES.slice(first, first + 2)) {
    const time = world.now - (world.now % DAY) - dice.between(3, 5) * DAY + dice.between(9 * HOUR, 17 * HOUR);
    const author = dice.pick(COLLEAGUES);
    for (const there of hosts) logChange(there, time, `${author}: ${chore}`);
  }
  flipCosmeticFlag(stage, dice.between(10 * MINUTE, HOUR));
}
