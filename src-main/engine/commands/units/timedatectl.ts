import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { chronyOn, isSynchronised } from '../../services/chrony.ts';
import { findUnitFile, isEnabled, WANTED_AT_BOOT } from '../../services/systemd/unit-file.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseMoment } from '../../text/dates.ts';
import { strftime } from '../../text/time.ts';
import { setClock, timeOn } from '../../world/clock.ts';
import { Refusal, reportingRefusal } from '../refusal.ts';
import { describe, STATUS_OPTIONS } from './host-settings.ts';
import { systemdOf } from './systemctl/lookup.ts';

const NOT_ALLOWED = 'Interactive authentication required.';

function status({ world, host, files }: Proc): Record<string, Bytes> {
  const time = strftime('%a %F %T', timeOn(world, host));
  const daemon = chronyOn(world, host);
  const isInstalled = findUnitFile(files, 'chrony') !== undefined;
  const idle = isInstalled ? 'inactive' : 'n/a';
  return {
    'Local time': `${time} UTC`,
    'Universal time': `${time} UTC`,
    'RTC time': time,
    'Time zone': 'Etc/UTC (UTC, +0000)',
    // A host without chrony has its clock kept by the hypervisor.
    'System clock synchronized': (isInstalled ? isSynchronised(daemon) : host.clockErrorMs === 0) ? 'yes' : 'no',
    'NTP service': daemon ? 'active' : idle,
    'RTC in local TZ': 'no',
  };
}

function setNtp(proc: Proc, value: Bytes): void {
  const isOn = /^(1|yes|true|on)$/.test(value);
  if (!isOn && !/^(0|no|false|off)$/.test(value))
    throw new Refusal(`Failed to parse NTP setting '${value}': Invalid argument`);
  const systemd = systemdOf(proc);
  const unit = systemd.unit('chrony');
  if (typeof unit !== 'object') throw new Refusal('Failed to set ntp: NTP not supported');
  if (!proc.isRoot) throw new Refusal(`Failed to set ntp: ${NOT_ALLOWED}`);
  const link = `${WANTED_AT_BOOT}/chrony.service`;
  if (isEnabled(proc.files, 'chrony')) proc.files.unlink(link);
  if (isOn) proc.files.symlink(unit.definition.path, link);
  systemd[isOn ? 'start' : 'stop'](unit);
  proc.changed('setting', isOn ? 'turned on' : 'turned off', 'time synchronisation');
}

function setTime(proc: Proc, text: Bytes): void {
  const { world, host } = proc;
  const moment = text === '' ? undefined : parseMoment(text, timeOn(world, host));
  if (!moment) throw new Refusal(`Failed to parse time specification '${text}': Invalid argument`);
  if (chronyOn(world, host)) throw new Refusal('Failed to set time: Automatic time synchronization is enabled');
  if (!proc.isRoot) throw new Refusal(`Failed to set time: ${NOT_ALLOWED}`);
  setClock(world, host, moment.time);
  proc.changed('setting', 'set', 'the clock');
}

function* perform(proc: Proc, operands: readonly Bytes[]): Run {
  const [verb, value = ''] = operands;
  proc.consulted('clock');
  if (verb === 'set-ntp') setNtp(proc, value);
  else if (verb === 'set-time') setTime(proc, value);
  else proc.print(describe(status(proc), operands));
  return 0;
}

export const timedatectl = defineCommand({
  name: 'timedatectl',
  summary: 'describe or set the clock',
  usage: '[status | set-ntp BOOL | set-time TIME]',
  options: STATUS_OPTIONS,
  notSimulated:
    '-h --no-ask-password -H --host -M --machine --adjust-system-clock --monitor -p --property -a --all --value',
  complete: () => ['status', 'set-ntp', 'set-time'],
  run: (proc, { operands }): Run => reportingRefusal(proc, perform(proc, operands)),
});
