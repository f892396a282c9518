import { COMMIT_FILE, INDEX_DIRECTORY, INDEX_FILE } from '../../../services/shop/search-index.ts';
import type { World } from '../../../world/world.ts';
import { defineFault, type Fault, type Move, NO_PARAMS } from '../../fault.ts';
import { inLog, inStatus, passesItsCheck, post } from '../props.ts';

const BACKUP = '/var/backups/search';
const RESTORE = `cp ${BACKUP}/* ${INDEX_DIRECTORY}/`;

const MOVES: readonly Move[] = [
  { kind: 'fix', command: `mv ${INDEX_FILE} /tmp/; sleep 15` },
  { kind: 'useless', command: 'restart_service search' },
];

const curedByRebuild = (world: World): Pick<Fault, 'components' | 'involves' | 'repair' | 'fix'> => ({
  components: ['search'],
  involves: ['search'],
  repair: passesItsCheck('search'),
  fix: [
    {
      command: `${post(world, 'search', '/search/reindex')}; sleep 15`,
      why: 'Build the index afresh from storage, which holds the truth.',
    },
  ],
});

export const indexCorruption = defineFault({
  name: 'index_corruption',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    stage.strike(
      `dd if=/dev/zero of=${INDEX_FILE} bs=4K seek=${stage.dice.between(1, 10)} count=1 conv=notrunc status=none`,
    );
    return {
      ...curedByRebuild(stage.world),
      causes: ['bad-data'],
      clues: [
        inStatus('search', { finding: 'Search refuses to open its index', line: /cannot open the index/ }),
        {
          command: `sha256sum ${INDEX_FILE}; cat ${COMMIT_FILE}`,
          why: 'Check the claim against the disk. If the file is wrong there, no restart will help.',
          finding: 'The index on disk is not the one that was committed',
          hint: 'Is the damage in the memory of the process, or on the disk?',
          sources: [`${INDEX_DIRECTORY}/`],
          line: /[\da-f]{64}/,
        },
      ],
      fixHint:
        'An index is derived from data that is kept elsewhere. It needs no repair, because it can be made again.',
      moves: [...MOVES, { kind: 'useless', command: RESTORE }],
      chain: [
        'A lost write left a page of zeros in the search index.',
        'The index no longer matches its checksum, so search will not read it.',
        'Every query fails, before and after a restart.',
      ],
      lesson:
        'Know which of your data is the truth and which is derived from it. Derived data is rebuilt, not repaired or restored, and the time that a rebuild takes is the length of your outage, so measure it beforehand.',
    };
  },
});

export const indexLag = defineFault({
  name: 'index_lag',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    stage.strike(`sudo -u shop ${RESTORE}`);
    return {
      ...curedByRebuild(stage.world),
      causes: ['replication', 'bad-data'],
      clues: [
        inStatus('search', {
          finding: 'The index is far behind the catalogue',
          line: /too stale|search_index_lag \d{5}/,
        }),
        {
          ...inLog('search', {
            finding: "The changes that follow the index's checkpoint are gone from the feed",
            line: /no longer in the change feed/,
          }),
          command: 'grep -v request_id /var/log/search/error.log | tail -n 5',
          why: 'Leave out the failed requests, and see whether the indexer is catching up.',
        },
      ],
      fixHint:
        'The indexer can never catch up from where it is. It needs a new starting point that holds everything so far.',
      moves: [...MOVES, { kind: 'stopgap', command: 'config search max_lag=10000000' }],
      chain: [
        'Someone restored the search index from a copy that was nine days old.',
        'The change feed keeps about one day, so the indexer cannot go on from that checkpoint.',
        'Search refuses to give results that are so stale.',
      ],
      lesson:
        'Ask of any lag whether it is shrinking. A follower that has fallen off the end of its log never catches up, and needs a full copy. A backup is useful only while the log still reaches back to it.',
    };
  },
});
