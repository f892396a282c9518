/** Where each host lists its releases, flags and other changes, one to a line, in order of time. */
export const CHANGE_LOG = '/var/log/deploy.log';
