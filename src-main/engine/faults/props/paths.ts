// Where the fleets keep what faults change and clues read.

export const SYSTEM_LOGS = ['journal', '/var/log/syslog'];
export const APP_LOG = '/var/log/app.log';
export const APP_CONFIG = '/etc/app.conf';
export const UNITS = '/etc/systemd/system';
export const SITE = '/etc/nginx/sites-enabled/default';
export const ERROR_LOG = '/var/log/nginx/error.log';
export const ACCESS_LOG = '/var/log/nginx/access.log';
export const AUTH_LOG = '/var/log/auth.log';
