import { quoteWord } from '#shared/shell-words.ts';
import { UserError } from '../errors.ts';
import { type Batch, runBatch } from '../kernel/batch.ts';
import type { Machine } from '../kernel/machine.ts';
import { type Instance, instancesOf, type ServiceKind } from '../services/service.ts';
import { TICK_MS } from '../services/tick.ts';
import { type Bytes, decodeUtf8, encodeUtf8 } from '../text/bytes.ts';
import { HOUR, MINUTE, SECOND } from '../text/time.ts';
import type { Dice } from '../world/chance.ts';
import { type Files, filesAsRoot } from '../world/files/files.ts';
import { log } from '../world/journal.ts';
import type { Process } from '../world/processes.ts';
import { firstHost, type Host, hostNamed, type World } from '../world/world.ts';
import { isFiring } from './signs.ts';

export const COARSE_TICK_MS = 10 * SECOND;
const LONGEST_ONSET_MS = 2 * HOUR;

const sudoMessage = (user: string, command: Bytes): Bytes =>
  `${user.padStart(8)} : PWD=/home/${user} ; USER=root ; COMMAND=${command}`;

/** Shell text that leaves what `Stage.traceSudo` would, for a strike that comes later. */
export const sudoTrace = (user: string, command: Bytes): string =>
  `logger -t sudo -p auth.notice ${quoteWord(sudoMessage(user, command))}`;

/** What a fault or a decoy works with while a drill's past is being played. */
export class Stage {
  readonly machine: Machine;
  readonly world: World;
  readonly host: Host;
  readonly files: Files;
  readonly dice: Dice;
  /** The service whose recovery this stage's fault waits for, if it does not strike before the page. */
  readonly waitsFor: string | undefined;

  constructor(machine: Machine, dice: Dice, waitsFor?: string, host: Host = firstHost(machine.world)) {
    this.machine = machine;
    this.world = machine.world;
    this.host = host;
    this.files = filesAsRoot(this.world, this.host);
    this.dice = dice;
    this.waitsFor = waitsFor;
  }

  /** The same stage, with its shell and files on another host. */
  on(host: string): Stage {
    return new Stage(this.machine, this.dice, this.waitsFor, hostNamed(this.world, host));
  }

  /** Does the damage with shell text, now or when the drill's `when` is met. */
  strike(script: string): void {
    const { waitsFor: healthy, host } = this;
    if (healthy) this.world.pending.push({ healthy, healthySince: null, host: host.name, script: encodeUtf8(script) });
    else this.sh(script);
  }

  /** Lets time pass in long ticks, which is enough for anything slower than a restart. */
  pass(ms: number): void {
    this.machine.tickMs = COARSE_TICK_MS;
    this.machine.runUntil(this.world.now + ms);
    this.machine.tickMs = TICK_MS;
  }

  passInDetail(ms: number): void {
    this.machine.runUntil(this.world.now + ms);
  }

  passUntil(what: string, hasHappened: () => boolean): void {
    const deadline = this.world.now + LONGEST_ONSET_MS;
    while (!hasHappened()) {
      if (this.world.now > deadline) throw new UserError(`the drill cannot be set up: it waits in vain until ${what}`);
      this.pass(MINUTE / 2);
    }
  }

  passUntilFiring(alert: string): void {
    this.passUntil(`${alert} fires`, () => isFiring(this.world, alert));
  }

  /** Runs shell text as root. It must succeed. */
  sh(script: string, limit?: Batch['limit']): void {
    let printed = '';
    const output = (text: Bytes): void => {
      printed = (printed + text).slice(-1000);
    };
    if (runBatch(this.machine, { host: this.host, script: encodeUtf8(script), output, limit }) === 0) return;
    throw new UserError(`the drill cannot be set up: "${script.trim()}" failed: ${decodeUtf8(printed).trim()}`);
  }

  /** Leaves the trace that a colleague's `sudo` would. */
  traceSudo(user: string, command: Bytes, time = this.world.now): void {
    const message = sudoMessage(user, command);
    const pid = this.host.nextPid++;
    log(this.world, this.host, { tag: 'sudo', pid, facility: 'auth', priority: 'notice', message, time });
  }

  mainProcess(unit: string): Process {
    const process = this.host.processes.get(this.host.units.get(unit)?.mainPid ?? 0);
    if (!process) throw new UserError(`the drill cannot be set up: ${unit} is not running`);
    return process;
  }

  running<Config, State>(kind: ServiceKind<Config, State>): Instance<Config, State> {
    const [instance] = instancesOf(kind, this.world, this.host);
    if (!instance) throw new UserError(`the drill cannot be set up: ${kind.program} is not running`);
    return instance;
  }
}
