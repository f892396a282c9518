import type { FaultKind } from '../fault.ts';
import { CONTENT_FAULTS } from './content/index.ts';
import { EDGE_FAULTS } from './edge/index.ts';
import { ORDER_FAULTS } from './orders/index.ts';
import { OUTBOUND_FAULTS } from './outbound/index.ts';

export const SHOP_FAULTS: readonly FaultKind[] = [CONTENT_FAULTS, EDGE_FAULTS, ORDER_FAULTS, OUTBOUND_FAULTS].flat();
