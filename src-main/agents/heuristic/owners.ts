export type Specialist = 'netops' | 'dataops';

const HOLDS_DATA =
  /^(?:postgres|redis|ledger|patroni|namenode|datanode|auth-|cron|payment|worker|scheduler|billing|storage|search|cache|metrics)/;

/** Whom to call for a service: dataops for what holds data or works on it, and netops for what carries requests. */
export const ownerOf = (service: string): Specialist => (HOLDS_DATA.test(service) ? 'dataops' : 'netops');

export const otherThan = (specialist: Specialist): Specialist => (specialist === 'netops' ? 'dataops' : 'netops');
