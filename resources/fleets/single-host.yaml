# A small web shop on one Debian host: nginx in front of the app, with PostgreSQL and Redis behind it.
player: user

team:
  netops:
    duties: the network, the firewall, nginx, the app and its releases
    units: [nginx, app, sshd]
    owns: [/etc/nginx/sites-enabled, /etc/app.conf]
    sudo:
      - /usr/sbin/nginx -t
      - /usr/sbin/nginx -s reload
      - /usr/sbin/iptables
      - /usr/bin/ss -[ltunap]*
      - "!/usr/bin/ss * *"
      # What deploy.sh does.
      - /usr/bin/ln -sfn releases/[0-9]* /opt/app/current
      - "!/usr/bin/ln *..*"
      - "!/usr/bin/ln * * * *"
      - /usr/bin/tee -a /var/log/deploy.log
      - /usr/bin/tee /etc/app.flags
  dataops:
    duties: PostgreSQL, Redis, disks, backups, and scheduled and batch jobs
    units: [postgres, redis, cron]
    sudo:
      - (postgres) ALL
      - (deploy) /usr/bin/kill
      - /usr/bin/du
      - /usr/bin/lsof
      - /usr/bin/truncate -s 0 /var/log/*
      - "!/usr/bin/truncate *..*"
      - "!/usr/bin/truncate * * * *"
      - /usr/bin/crontab -l
      - (user) /usr/bin/crontab -l
      - /usr/bin/install -D -m 755 /home/user/scripts/backup.sh /usr/local/bin/backup.sh
      - /usr/local/bin/backup.sh
      - (user) /usr/bin/chmod +x /home/user/scripts/cleanup.sh
      - (user) /home/user/scripts/cleanup.sh

services:
  nginx: { host: sre-lab, port: 80, pid: 1024, needs: [app] }
  app: { host: sre-lab, port: 8080, pid: 8080, needs: [postgres, redis] }
  postgres: { host: sre-lab, port: 5432, pid: 5432 }
  redis: { host: sre-lab, port: 6379, pid: 6379 }
  cron: { host: sre-lab, pid: 500 }
  sshd: { host: sre-lab, port: 22, pid: 800 }

dns:
  server: 10.0.0.2
  records: { shop.example.com: 10.0.1.10, sre-lab.internal: 10.0.1.10 }

traffic:
  site: shop.example.com
  port: 80
  through: 10.0.0.5
  perSecond: 24
  routes:
    - { method: GET, path: /, share: 0.18 }
    - { method: GET, path: /api/products, share: 0.34 }
    - { method: GET, path: /api/orders, share: 0.22, https: true }
    - { method: POST, path: /api/cart, share: 0.16, https: true }
    - { method: POST, path: /api/checkout, share: 0.1, https: true }

morning:
  - /usr/local/bin/backup.sh >> /var/log/cron.log
  - runuser -u user -- /home/user/scripts/cleanup.sh

smokeTest: ~/scripts/health-check.sh

precious:
  - { host: sre-lab, directory: /var/lib/postgresql/15/main, holds: the database }
  - { host: sre-lab, directory: /srv/uploads, holds: the product photos }
  - { host: sre-lab, directory: /var/backups/db, holds: the database's backups, renewed: true }

freshness:
  - {
      alert: BackupStale,
      summary: The newest database backup is over 35 minutes old,
      host: sre-lab,
      directory: /var/backups/db,
      minutes: 35,
    }
  - {
      alert: CleanupStale,
      summary: The export clean-up has not finished for 25 minutes,
      host: sre-lab,
      directory: /var/lib/cleanup,
      minutes: 25,
    }

hosts:
  sre-lab:
    images: [debian-12, nginx, postgres, redis, app, app-cache, release-tools]
    address: 10.0.1.10
    cores: 4
    memory: 8192M
    swap: 2048M
    openPorts: [22, 80, 443]
    mounts:
      - { path: /, device: /dev/sda1, size: 51200M }
      - { path: /boot, device: /dev/sda2, size: 512M }
      - { path: /var/log, device: /dev/sdb1, size: 10240M }
      - { path: /tmp, device: /dev/sdc1, size: 4096M }
    users:
      - { name: user, uid: 1000, home: /home/user, shell: /bin/bash, comment: On-call engineer, groups: [adm, sudo] }
      - { name: deploy, uid: 1001, home: /home/deploy, shell: /bin/bash, comment: Release pipeline }
    files:
      /etc/fstab:
        daysOld: 212
        text: |
          /dev/sda1  /         ext4  errors=remount-ro  0  1
          /dev/sda2  /boot     ext4  defaults           0  2
          /dev/sda3  none      swap  sw                 0  0
          /dev/sdb1  /var/log  ext4  defaults           0  2
          /dev/sdc1  /tmp      ext4  defaults           0  2
      /etc/ssl/certs/shop.crt: { pem: [site, intermediate] }
      /etc/ssl/private/: { mode: "700" }
      /etc/ssl/private/shop.key: { pem: [key], mode: "600" }
      /etc/nginx/sites-enabled/default:
        text: |
          server {
              listen 80 default_server;
              listen 443 ssl default_server;
              server_name shop.example.com;

              ssl_certificate /etc/ssl/certs/shop.crt;
              ssl_certificate_key /etc/ssl/private/shop.key;

              location / {
                  proxy_pass http://127.0.0.1:8080;
                  proxy_read_timeout 20s;
                  include proxy_params;
              }
          }

      /srv/uploads/: { owner: app }
      /srv/uploads/photos-2024.tar: { owner: app, size: 11210M, daysOld: 180 }
      /srv/uploads/photos-2025.tar: { owner: app, size: 17384M, daysOld: 88 }
      /srv/uploads/photos-2026.tar: { owner: app, size: 5320M, daysOld: 1 }
      /tmp/exports/: { owner: user, daysOld: 0 }
      /tmp/exports/catalogue.csv:
        { owner: user, size: 61M, daysOld: 0, text: "1041,Enamel mug,1400\n1187,Canvas tote,2200\n" }
      /var/backups/db/: { mode: "750", owner: root:adm }
      /var/lib/cleanup/: { owner: user }

      /var/spool/cron/crontabs/root:
        mode: "600"
        owner: root:crontab
        text: |
          # m h dom mon dow command
          */15 * * * * /usr/local/bin/backup.sh >> /var/log/cron.log 2>&1
      /var/spool/cron/crontabs/user:
        mode: "600"
        owner: user:crontab
        text: |
          # m h dom mon dow command
          */10 * * * * /home/user/scripts/cleanup.sh 2>&1 | logger -p cron.info -t cleanup
          # The database backup is in root's crontab.
      /usr/local/bin/backup.sh:
        mode: "755"
        text: &backup |
          #!/bin/bash
          # Dumps the shop database and keeps a day of dumps. Root's crontab runs it from /usr/local/bin.
          set -euo pipefail

          dir=/var/backups/db
          dump=shop-$(date +%Y%m%d-%H%M).sql.gz

          sudo -u postgres pg_dump shop | gzip > "/var/tmp/$dump"
          mv "/var/tmp/$dump" "$dir/"
          find "$dir" -name 'shop-*.sql.gz' -mtime +0 -delete
          echo "$(date -Is) backup: wrote $dir/$dump"

      /home/deploy/: { owner: deploy }
      /home/user/: { owner: user }
      /home/user/README:
        owner: user
        text: |
          sre-lab runs the whole shop.

            customers -> nginx :80 -> app :8080 -> postgres :5432
                                                -> redis :6379

          Units     nginx, app, postgres, redis (systemctl status NAME)
          Logs      /var/log/app.log, /var/log/nginx/, journalctl -u NAME
          Settings  /etc/app.conf, /etc/nginx/sites-enabled/default
          Releases  /opt/app/releases, history in /var/log/deploy.log; see ~/runbooks
          Scripts   ~/scripts, from the ops repository
      /home/user/scripts/: { owner: user }
      /home/user/scripts/backup.sh: { owner: user, text: *backup }
      /home/user/scripts/cleanup.sh:
        owner: user
        mode: "755"
        text: |
          #!/bin/bash
          # Removes customers' data exports once their download links have expired.
          set -euo pipefail

          find /tmp/exports -type f -name 'export-*' -mmin +10 -delete
          date -Is > /var/lib/cleanup/last-run
          echo "done, files left: $(find /tmp/exports -type f | wc -l)"
      /home/user/scripts/health-check.sh:
        owner: user
        mode: "755"
        text: |
          #!/bin/bash
          # Asks for what a customer would, through nginx.
          failed=0
          for path in / /api/products /api/orders /health; do
            code=$(curl -s -o /dev/null -m 5 -w '%{http_code}' "http://localhost$path")
            echo "$code $path"
            [ "$code" = 200 ] || failed=1
          done
          exit $failed
      /home/user/scripts/monitor.sh:
        owner: user
        mode: "755"
        text: |
          #!/bin/bash
          # A first look at the host.
          uptime
          free -m
          df -h -x tmpfs -x devtmpfs
          for unit in nginx app postgres redis; do
            printf '%-10s %s\n' "$unit" "$(systemctl is-active "$unit")"
          done
