"""The 78 actions of `ChaosLab-v0`, in the order that trained policies rely on."""

CLEANUP = "/home/user/scripts/cleanup.sh"
BACKUP = "/usr/local/bin/backup.sh"
SITE = "/etc/nginx/sites-enabled/default"
APP_LOG = "/var/log/app.log"
AUTH_LOG = "/var/log/auth.log"
ERROR_LOG = "/var/log/nginx/error.log"

ACTIONS: tuple[str, ...] = (
    *("ps aux", "ps", "top", "df -h", "du -sh /var/log/*", "du -sh /tmp/*"),
    *("free -m", "uptime", "whoami", "hostname", "date", "pwd"),
    *(f"cat {log}" for log in (APP_LOG, AUTH_LOG, ERROR_LOG)),
    *(f"cat /var/log/{log}" for log in ("nginx/access.log", "cron.log", "syslog")),
    *(f"tail -n 50 {log}" for log in (APP_LOG, AUTH_LOG, ERROR_LOG)),
    *(f"grep {sought} {APP_LOG}" for sought in ("500", "error")),
    *(f"grep {sought} {AUTH_LOG}" for sought in ("Failed", '"Failed password"')),
    f"grep -i error {ERROR_LOG}",
    *(f"grep {sought} {AUTH_LOG}" for sought in ("10.99.99.5", "Accepted", "-v Failed")),
    *(f"systemctl {verb} postgres" for verb in ("status", "restart", "start", "stop")),
    *(f"systemctl {verb} {unit}" for unit in ("nginx", "app") for verb in ("status", "restart", "start")),
    *(f"systemctl {verb} sshd" for verb in ("status", "restart")),
    *(f"ls -la {path}" for path in ("/home/user/scripts/", CLEANUP, SITE, BACKUP)),
    *(f"chmod {mode} {path}" for path in (CLEANUP, BACKUP) for mode in ("0755", "+x")),
    *(f"cat {path}" for path in (CLEANUP, SITE)),
    f"mkdir -p /usr/local/bin && touch {BACKUP}",
    f"mkdir -p /usr/local/bin && cp /home/user/scripts/backup.sh {BACKUP}",
    f"sed -i -E '/proxy_pass/s/:[0-9]+/:8080/' {SITE}",
    *(f"rm {path}" for path in (ERROR_LOG, APP_LOG, "/tmp/old_debug.log")),
    "find /var/log -name '*.log' -type f",
    *(f": > {log}" for log in (ERROR_LOG, APP_LOG)),
    *("netstat -tlnp", "ss -tlnp", "curl localhost:8080", "curl localhost:80", "curl http://127.0.0.1:8080"),
    *("iptables -L", "crontab -l", "journalctl -u cron", "cat /proc/meminfo", "env", "history"),
    *(f"ls {path}" for path in ("/", "/var/log", "/etc", "/tmp")),
    *(f"cd {path}" for path in ("/var/log", "/home/user", "/")),
)
