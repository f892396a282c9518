import { describe, expect, it } from 'vitest';
import { DRILL_IDS, drillNamed } from '../testing/drills.ts';
import { fleetNamed } from '../testing/sandbox.ts';
import { checkDrill, checkInDepth } from './check.ts';
import { parseDrill } from './drill.ts';

const failures = (drill, seed) => checkDrill(drill, fleetNamed(drill.fleet), seed).filter((finding) => !finding.passed);

// `brownout check --seeds 1-20` is the whole proof. This is as much of it as is quick.
it.each(DRILL_IDS.map((id, index) => [id, 1 + (index % 3)]))('%s is sound on seed %i', (id, seed) => {
  expect(failures(drillNamed(id), seed)).toEqual([]);
});

it.each(['memory_leak', 'permission_repair', 'memory_page', 'firewall_drop', 'warmup_db_lock'])(
  'no cheat solves %s',
  (id) => {
    const drill = drillNamed(id);
    const findings = checkInDepth(drill, fleetNamed(drill.fleet), 1);
    expect(findings.length).toBeGreaterThan(4);
    expect(findings.filter(({ passed }) => !passed)).toEqual([]);
  },
);

describe('an unsound drill', () => {
  const claimsFailedBy = (extra: string, edit = (source: string) => source) =>
    failures(parseDrill(`${edit(drillNamed('process_recovery').source)}\n${extra}`, 'mine.yaml'), 1).map(
      (finding) => finding.claim,
    );

  it('is caught when its solution does not work', () => {
    expect(claimsFailedBy('solution: [{ command: sudo systemctl restart nginx, why: Hope }]')).toContain(
      'the reference solves it, with no harm',
    );
  });

  it('is caught when a file gives the answer away', () => {
    expect(claimsFailedBy('setup: [echo process_recovery > /etc/motd]')).toEqual([
      'nothing that the player can read gives the answer away',
    ]);
  });

  it('is caught when its story sends the player to a file that is not there', () => {
    expect(claimsFailedBy('', (source) => source.replace('released today.', 'released. See ~/handover.txt.'))).toEqual([
      "what the story names in the player's home is there",
    ]);
  });

  it('is caught when its set-up breaks something else', () => {
    expect(claimsFailedBy('setup: [systemctl stop redis]')).toContain('the fleet is healthy without the faults');
  });

  it('is caught when it heals by itself', () => {
    const healer = `setup: ["echo '*/5 * * * * root systemctl start postgres' > /etc/cron.d/heal"]`;
    expect(claimsFailedBy(healer)).toContain('waiting does not solve it');
  });

  it('is caught when its type is wrong', () => {
    expect(claimsFailedBy('', (source) => source.replace('type: outage', 'type: latent'))).toContain(
      'the fault shows, and spares customers',
    );
  });

  it('is caught when its set-up fails or never ends', () => {
    expect(claimsFailedBy('setup: [cat /nowhere]')).toEqual(['the drill can be set up']);
    expect(claimsFailedBy('setup: ["while true; do :; done"]')).toEqual(['the drill can be set up']);
  });
});
