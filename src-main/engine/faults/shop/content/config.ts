import { CURRENT_LINK, currentVersion, PUBLISH_LOCK, VERSIONS_DIRECTORY } from '../../../services/shop/roles/config.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { inStatus, passesItsCheck, post, withCallers } from '../props.ts';

const NEXT_VERSION = 'v43.conf';
const NEXT_FILE = `${VERSIONS_DIRECTORY}/${NEXT_VERSION}`;

const SLIPS = [
  { key: 'search_page_size', typed: '480', meant: '48' },
  { key: 'scrapes_per_round', typed: '0', meant: '1' },
  { key: 'currency', typed: 'euro', meant: 'EUR' },
];

const assigning = (key: string, value: string): string => `'s/^${key} = .*/${key} = ${value}/'`;
const linkTo = (version: string): string => `ln -sfn versions/${version} ${CURRENT_LINK}`;

export const configPoisoned = defineFault({
  name: 'config_poisoned',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const { key, typed, meant } = dice.pick(SLIPS);
    const good = currentVersion(stage.files);
    stage.strike(`sed ${assigning(key, typed)} ${VERSIONS_DIRECTORY}/${good} > ${NEXT_FILE}
      chown deploy ${NEXT_FILE}; chmod 664 ${NEXT_FILE}; sudo -u deploy ${linkTo(NEXT_VERSION)}`);
    return {
      components: ['config'],
      causes: ['bad-config'],
      involves: withCallers(world, 'config'),
      repair: passesItsCheck('config'),
      clues: [
        inStatus('metrics_collector', {
          finding: 'The services that read shared settings refuse them',
          line: /rejected the settings|clients reject/,
        }),
        {
          command: `ls -l ${CURRENT_LINK} ${VERSIONS_DIRECTORY}; diff ${VERSIONS_DIRECTORY}/${good} ${CURRENT_LINK}`,
          why: 'See when the settings last changed, and how.',
          finding: `A version published just before the errors set ${key} to ${typed}`,
          hint: 'Two services began to fail at the same moment. What do they share, and when did it last change?',
          sources: [`${VERSIONS_DIRECTORY}/`, 'http'],
          line: new RegExp(`${key} = ${typed}\\b`),
        },
      ],
      fixHint: 'Each client fetches the same bad version again when it starts. Change what they are given.',
      fix: [
        {
          command: `${post(world, 'config', '/config/rollback')}; sleep 10`,
          why: 'Go back to the last version that worked. The new one can be corrected at leisure.',
        },
      ],
      moves: [
        { kind: 'fix', command: linkTo(good) },
        { kind: 'fix', command: `sed -i ${assigning(key, meant)} ${NEXT_FILE}` },
        { kind: 'useless', command: 'restart_service config search metrics_collector' },
      ],
      chain: [
        `A new version of the shared settings went out with ${key} = ${typed}.`,
        'The config service does not know what its clients accept, and served it to all of them at once.',
        'Search and the metrics collector reject the whole version, and every search fails.',
      ],
      lesson:
        'A change of settings is a release, and often one that skips the tests and goes everywhere at once. Roll it back first. Then validate at publish time, roll out in stages, and have clients keep their last good version.',
    };
  },
});

export const configLocked = defineFault({
  name: 'config_locked',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world } = stage;
    // The shell that takes the lock ends without giving it back.
    stage.strike(`sudo -u deploy bash -c 'echo "user=deploy pid=$$ since=$(date +%FT%TZ)" > ${PUBLISH_LOCK}'`);
    return {
      components: ['config'],
      causes: ['lock'],
      involves: withCallers(world, 'config'),
      repair: passesItsCheck('config'),
      clues: [
        inStatus('config', {
          finding: 'Config refuses reads, because it thinks a publish is under way',
          line: /publish is in progress/,
        }),
        {
          command: `cat ${PUBLISH_LOCK}; ps -fp "$(grep -o 'pid=[0-9]*' ${PUBLISH_LOCK} | cut -d= -f2)"`,
          why: 'Before you break a lock, make sure that its holder is gone.',
          finding: 'The lock names a process that no longer exists',
          hint: 'Who holds that lock, and are they still there?',
          sources: [PUBLISH_LOCK],
          line: /pid=\d+/,
        },
      ],
      fixHint: 'The publish will never finish, and it has changed nothing yet. Call it off.',
      fix: [{ command: `rm -f ${PUBLISH_LOCK}; sleep 10`, why: 'Its holder is dead, so it is safe to remove.' }],
      moves: [
        { kind: 'fix', command: post(world, 'config', '/config/rollback') },
        { kind: 'useless', command: 'restart_service config' },
      ],
      chain: [
        'A job that publishes settings was cancelled just after it took its lock.',
        'The lock is a file, so it outlived the job. Config answers every read with 423.',
        'Search needs those settings for each query, and fails.',
      ],
      lesson:
        'A lock that is only a file outlives its holder and every restart. Check that the holder is dead before you break it. Prefer leases that expire, and do not make readers wait for a writer.',
    };
  },
});
