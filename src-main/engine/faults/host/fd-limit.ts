import { descriptorsWanted } from '../../services/app/host-use.ts';
import { KIB } from '../../text/sizes.ts';
import { openFilesLimits } from '../../world/control-groups.ts';
import { filler } from '../../world/files/content.ts';
import { settingOf } from '../../world/units.ts';
import type { World } from '../../world/world.ts';
import { defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { APP_CONFIG, UNITS } from '../props/paths.ts';
import { configuring, noting, overriding, RELOAD_AND_RESTART, writing } from '../props/shell-text.ts';
import { appComplains, COLLEAGUES, runningApp, unitAtBoot } from '../props/single-host.ts';

const PHOTOS = '/srv/thumbnails';
const DROP_IN = `${UNITS}/app.service.d/10-hardening.conf`;
const LIMIT = 256;

function shortfall(world: World): string | undefined {
  const running = runningApp(world);
  const unit = unitAtBoot(world, 'app');
  if (!running || !unit) return 'it would not start';
  const wanted = descriptorsWanted(running.daemon.config);
  if (running.process.openFilesLimit < wanted) return 'it will run out again';
  return openFilesLimits(settingOf(unit, 'LimitNOFILE')).soft < wanted ? 'it would run out after a restart' : undefined;
}

export const fdLimit = defineFault({
  name: 'fd_limit',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { files, dice } = stage;
    const kept = dice.between(32, 40) * 10;
    const colleague = dice.pick(COLLEAGUES);
    const photo = filler('\xff\xd8\xff\xe0', 24 * KIB);
    files.makeDirectories(PHOTOS);
    for (let index = 0; index < kept; index++) files.write(`${PHOTOS}/${1001 + index}.jpg`, photo);
    stage.sh(`${writing(DROP_IN, `# From the baseline for all services.\n[Service]\nLimitNOFILE=${LIMIT}\n`)}
      touch -d '5 months ago' ${DROP_IN}
      ${configuring(`[photos]\ndirectory = ${PHOTOS}\n# How many stay open between requests. It was 64.\nkeep_open = ${kept}`)}
      ${noting(`${colleague}: larger photo cache, for faster product pages`)}
      systemctl daemon-reload; systemctl restart app`);
    stage.passUntilFiring('HighErrorRate');
    const pid = '$(systemctl show -P MainPID app)';
    return {
      components: ['app'],
      causes: ['limit', 'bad-config'],
      involves: ['app'],
      repair: unlessFlawed('The app can open all that it needs to', shortfall),
      clues: [
        appComplains('The app cannot open photos: too many open files', /Too many open files/),
        {
          command: `grep 'open files' /proc/${pid}/limits`,
          why: "Limits belong to each process. Your shell's ulimit says nothing about the app's.",
          finding: `The app may have only ${LIMIT} files open`,
          hint: 'What is the limit of that very process?',
          sources: ['/proc/', 'units'],
          line: new RegExp(`(open files +|LimitNOFILE=)${LIMIT}`),
        },
        {
          command: `sudo lsof -p ${pid} | grep -c jpg; tail -n 4 /etc/app.conf`,
          why: 'Is it a leak, which no limit would hold, or a need?',
          finding: `It is no leak: the photo cache is set to keep ${kept} files open`,
          hint: 'What does it have open, and is it meant to?',
          sources: [APP_CONFIG],
          line: /keep_open/,
        },
        {
          command: 'systemctl cat app | tail -n 5',
          why: "A service's limits come from its unit and the drop-ins.",
          finding: 'A hardening drop-in sets the limit',
          hint: 'Where does a systemd service get its limits from?',
          sources: [DROP_IN],
          line: /LimitNOFILE/,
        },
      ],
      fixHint: 'Raise the limit where systemd will read it, or make the app need less. Either takes a restart.',
      fix: [
        {
          command: overriding('app', 'LimitNOFILE=8192'),
          why: 'Drop-ins are read in the order of their names, and the last wins.',
        },
        { command: RELOAD_AND_RESTART, why: 'A process gets its limits when it starts.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: "sudo sed -i 's/^keep_open.*/keep_open = 64/' /etc/app.conf && sudo systemctl restart app",
        },
        { kind: 'stopgap', command: `sudo prlimit --pid ${pid} --nofile=8192` },
        { kind: 'stopgap', command: 'sudo systemctl restart app' },
        { kind: 'useless', command: 'ulimit -n 8192; sudo systemctl restart app' },
        {
          kind: 'useless',
          command: `sudo sed -i '/^Type=/a LimitNOFILE=8192' ${UNITS}/app.service && ${RELOAD_AND_RESTART}`,
        },
      ],
      chain: [
        `A drop-in has long held the app to ${LIMIT} open files, which was enough.`,
        `${colleague} let the photo cache keep ${kept} open. It filled within minutes of the restart.`,
        'With no descriptor left, product pages fail.',
      ],
      lesson:
        "Read a process's limits in /proc/PID/limits. A systemd service gets them from its unit, never from ulimit or limits.conf. prlimit raises one at once with no restart, and LimitNOFILE makes it last. First look at what is open: if it is a leak, a higher limit only buys time.",
    };
  },
});
