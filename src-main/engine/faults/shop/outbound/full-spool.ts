import { BULK_SPOOL, HELD_DIRECTORY, SPOOL } from '../../../services/shop/roles/email.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { inStatus, passesItsCheck, post, withCallers } from '../props.ts';

const CAMPAIGNS = [
  ['new-arrivals', 'New in this week'],
  ['clearance', 'Last chance: up to half off'],
  ['loyalty', 'Your points are waiting'],
] as const;

export const emailQueueOverflow = defineFault({
  name: 'email_queue_overflow',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const [name, subject] = dice.pick(CAMPAIGNS);
    const headers = `From: news@shop.example.com\\nSubject: ${subject}\\nPrecedence: bulk\\nRecipients: ${dice.between(7000, 7999)}\\n`;
    stage.strike(
      `for part in 1 2 3 4 5 6; do printf '${headers}Segment: %s of 6\\n' $part > ${BULK_SPOOL}/${name}-$part.batch; done`,
    );
    return {
      components: ['email'],
      causes: ['limit', 'overload'],
      involves: withCallers(world, 'email'),
      repair: passesItsCheck('email'),
      clues: [
        inStatus('email', { finding: 'email refuses mail because its spool is full', line: /spool is full/ }),
        {
          command: `ls ${SPOOL}/*; head ${BULK_SPOOL}/${name}-1.batch`,
          why: 'See what fills it before you remove anything.',
          finding: 'Nearly all of it is one newsletter, but order mail waits there too',
          hint: `Not all mail matters equally. What is in ${SPOOL}?`,
          sources: [`${SPOOL}/`, SPOOL],
          line: /Precedence: bulk|Recipients: \d{4}|\.batch\b/,
        },
      ],
      fixHint:
        'The newsletter can wait and order mail cannot. Take only the newsletter out of the spool, or make room for both.',
      fix: [
        {
          command: `mv ${BULK_SPOOL}/*.batch ${HELD_DIRECTORY}/`,
          why: 'Put the campaign aside. It can be sent later, a part at a time.',
        },
      ],
      moves: [
        { kind: 'fix', command: post(world, 'email', '/email/hold_bulk') },
        { kind: 'fix', command: 'config email spool_limit=100000' },
        { kind: 'useless', command: 'restart_service email' },
        { kind: 'useless', command: post(world, 'email', '/email/reconnect_smtp') },
        { kind: 'harmful', command: `rm -f ${SPOOL}/*/*` },
      ],
      chain: [
        'A newsletter to every customer was queued in one go: over twice what the spool may hold.',
        'Bulk mail leaves at two messages a second, so the spool stays full for hours.',
        'Order mail shares that limit and is refused, so notifications fail.',
      ],
      lesson:
        'Give bulk and transactional traffic separate queues or quotas, or the mail that nobody waits for will crowd out the mail that people do. Sort a full queue before you empty it, and hold rather than delete.',
    };
  },
});
