import { quoteWord } from '#shared/shell-words.ts';
import { OUTBOX, QUARANTINE } from '../../../services/shop/roles/billing.ts';
import { strftime } from '../../../text/time.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { inLog, passesItsCheck, post } from '../props.ts';

export const invoiceStuck = defineFault({
  name: 'invoice_stuck',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const invoice = `${strftime('INV-%Y%m%d', world.now)}-M${dice.between(100, 999)}`;
    const path = `${OUTBOX}/${invoice}.json`;
    const [thousands, rest] = [dice.between(11, 98), dice.between(10, 99) * 10];
    const text = `{"invoice":"${invoice}","customer":${dice.between(1, 48_000)},"total_cents":${thousands},${rest}}`;
    stage.strike(`echo ${quoteWord(text)} | sudo -u deploy tee ${path} > /dev/null`);
    return {
      components: ['billing'],
      causes: ['bad-data'],
      involves: ['billing'],
      repair: passesItsCheck('billing'),
      clues: [
        inLog('billing', {
          finding: 'The invoice run stops at the same file every time',
          line: /invoice run stops at/,
        }),
        {
          command: `ls -l ${OUTBOX}; cat ${path}`,
          why: 'Look at the file, and at what waits behind it.',
          finding: 'Its total has a thousands separator, which JSON does not allow',
          hint: 'billing names a file. How does it differ from the others?',
          sources: [path],
          line: /"total_cents":\d+,\d/,
        },
      ],
      fixHint: 'One file holds up the rest. Correct it or put it aside, but keep it: a customer owes that money.',
      fix: [
        {
          command: `mv ${path} ${QUARANTINE}/`,
          why: 'Let the others go, and keep this one for its author to correct.',
        },
      ],
      moves: [
        { kind: 'fix', command: `sed -i 's/:${thousands},${rest}}/:${thousands}${rest}}/' ${path}` },
        { kind: 'fix', command: post(world, 'billing', '/billing/reconcile') },
        { kind: 'useless', command: 'restart_service billing' },
        { kind: 'harmful', command: `rm -f ${OUTBOX}/*` },
      ],
      chain: [
        'An invoice was written by hand, with a comma in its total.',
        'The run takes invoices in order and never skips one, so it fails on that file again and again.',
        'Later invoices wait behind it, and billing shows none while it is behind.',
      ],
      lesson:
        'One poison message stops an ordered queue, and a restart only reads it again. Validate on the way in, and after a few tries move what cannot be read to a dead-letter place where someone will see it.',
    };
  },
});
