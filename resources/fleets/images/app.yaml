# The shop's web application, with its database and cache on the same host unless /etc/app.conf is replaced.
users:
  - { name: app, uid: 998, home: /opt/app, comment: Shop application }
files:
  /etc/app.conf:
    text: |
      # shop-app reads this file only when it starts.
      [server]
      bind = 0.0.0.0
      port = 8080
      workers = 16
      backlog = 128

      [database]
      host = 127.0.0.1
      port = 5432
      name = shop
      user = app
      password = example-only
      pool_size = 8

      [cache]
      host = 127.0.0.1
      port = 6379

      [log]
      # Also the audit trail: orders and carts are refused if they cannot be logged.
      file = /var/log/app.log
      level = info
  /etc/systemd/system/app.service:
    text: |
      [Unit]
      Description=Shop web application
      After=network.target postgres.service redis.service
      StartLimitIntervalSec=30
      StartLimitBurst=5

      [Service]
      Type=notify
      User=app
      WorkingDirectory=/opt/app
      ExecStart=/opt/app/current/bin/app --config /etc/app.conf
      ExecReload=/bin/kill -HUP $MAINPID
      Restart=on-failure
      RestartSec=2

      [Install]
      WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/app.service: { link: /etc/systemd/system/app.service }
  /etc/logrotate.d/app:
    text: |
      /var/log/app.log {
      	su root app
      	daily
      	rotate 7
      	compress
      	missingok
      	create 0640 app adm
      	postrotate
      		systemctl reload app.service || true
      	endscript
      }
  /opt/app/releases/2.13.4/bin/app: { program: shop-app, build: 2.13.4, size: 38M, daysOld: 19 }
  /opt/app/releases/2.14.0/bin/app: { program: shop-app, build: 2.14.0, size: 39M, daysOld: 6 }
  /opt/app/current: { link: releases/2.14.0, daysOld: 6 }
  # The app makes its log anew if it is gone.
  /var/log/: { owner: root:app, mode: "1775" }
  /var/log/app.log: { owner: app:adm, mode: "640" }
  /var/log/deploy.log:
    daysOld: 6
    text: |
      2026-03-10T20:41:07Z deploy 2.13.4 (was 2.13.3)
      2026-03-23T21:12:44Z deploy 2.14.0 (was 2.13.4)
  /home/user/scripts/deploy.sh:
    owner: user
    mode: "755"
    text: |
      #!/bin/bash
      # Switches the app to a release that is already unpacked. To roll back, name an older one.
      set -euo pipefail

      if [ $# -ne 1 ] || [ ! -d "/opt/app/releases/$1" ]; then
        echo "usage: deploy.sh VERSION    (one of: $(ls /opt/app/releases | xargs))" >&2
        exit 2
      fi

      was=$(basename "$(readlink /opt/app/current)")
      sudo ln -sfn "releases/$1" /opt/app/current
      sudo systemctl restart app
      echo "$(date +%FT%TZ) deploy $1 (was $was)" | sudo tee -a /var/log/deploy.log
