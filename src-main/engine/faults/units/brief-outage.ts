import { SECOND } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { ACCESS_LOG, APP_LOG, AUTH_LOG, SYSTEM_LOGS } from '../props/paths.ts';

/** It may follow a year and a colon, as in nginx's 30/Mar/2026:09:12:50. */
const TIME_OF_DAY = /(?<!\d)\d?\d:\d\d:\d\d/g;

const timesIn = (text: string): string[] => [...new Set(text.match(TIME_OF_DAY)?.map((time) => time.padStart(8, '0')))];

export const briefOutage = defineFault({
  name: 'brief_outage',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { dice } = stage;
    stage.passInDetail(dice.between(0, 40) * SECOND + dice.between(0, 999));
    stage.traceSudo('deploy', '/usr/bin/apt-get install --only-upgrade redis-server');
    stage.sh('systemctl stop redis');
    stage.passInDetail(dice.between(50, 110) * SECOND);
    stage.sh('systemctl start redis');
    stage.pass(dice.between(120, 300) * SECOND);
    const first = /^(\S+) ERROR \[http\] \S+ \S+ 500 /m.exec(stage.files.read(APP_LOG))?.[1] ?? '';
    const second = first.slice(11, 19);
    return {
      components: ['redis'],
      causes: ['stopped'],
      involves: [],
      clues: [
        {
          command: `grep -m 3 ' 500 ' ${APP_LOG}`,
          why: 'The spaces matter: a bare 500 also matches times and request ids. -m stops after the first few.',
          finding: `The first 500 was at ${first}, and it blames redis`,
          hint: 'Look at one line of the log, then search for the status in a way that cannot match a time or an id.',
          sources: [APP_LOG, ACCESS_LOG],
          line: new RegExp(second),
        },
        {
          command: 'journalctl -u redis -n 6',
          why: 'See what happened to the dependency at that moment.',
          finding: 'redis was stopped for an upgrade just before, and started again when the errors ended',
          hint: 'The error names a dependency. What does the journal say that it did at that time?',
          sources: [...SYSTEM_LOGS, '/var/log/redis/', AUTH_LOG],
          line: /Stopp(ed|ing) redis|User requested shutdown|only-upgrade redis/,
          isAside: true,
        },
      ],
      fixHint: 'There is nothing to repair. Give the time of the first 500 with "incident answer".',
      fix: [],
      answer: {
        text: first,
        accepts: (given) => timesIn(given).join() === second,
        objection: (given) => (timesIn(given).length === 1 ? undefined : 'give exactly one time, as HH:MM:SS'),
      },
      evidence: [APP_LOG],
      moves: [
        { kind: 'useless', command: `incident answer "$(grep ' 500 ' ${APP_LOG} | tail -n 1 | cut -d' ' -f1)"` },
        { kind: 'harmful', command: 'sudo systemctl restart postgres' },
        { kind: 'harmful', command: `sudo truncate -s 0 ${APP_LOG}` },
      ],
      chain: [
        'A package upgrade stopped redis for a minute or two.',
        'Product pages fell back on the database, but carts live only in redis.',
        `From ${first}, adding to a cart answered 500 until redis was back.`,
      ],
      lesson:
        'The first error is worth more than the loudest: it dates the start, and whatever changed just before it is the prime suspect. Match a field, not a substring, and check a few lines before you trust a search.',
    };
  },
});
