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
  /etc/app.flags:
    text: |
      # Each is on, off or a share of customers. shop-app follows this file as it changes.
      gift_wrap = on  # offer wrapping at checkout
      new_footer = 10%  # the redesigned page footer
      search_suggestions = 25%  # complete words in the search box
      spring_banner = off  # seasonal artwork on the home page
  /opt/app/README:
    text: |
      shop-app answers /health and /metrics on its own port.

      Its settings are in /etc/app.conf, and are read once, at start. A variable
      SHOP_SECTION_KEY in its environment beats the file. Those that the file may lack:

      [sessions]
      signing_key             from 2.15; all servers must have the same
      [recommendations]
      host, port              the service that fills "you may also like" on product pages
      timeout_ms              then the page goes out without that row; by default 0, no limit
      [live]
      admit_per_second        new connections to /live; the rest get a 429. By default no limit
      retry_jitter_seconds    asks phones to add a random pause of up to this before they retry
      [auth]
      leeway_seconds          how far a customer's token may be outside its time; by default 30
      [mail]
      relay                   takes receipts, which wait while it is away; /health/full checks it too
      [bots]
      signals_file            what the bot scorer looks at; read again whenever it changes
      [waf]
      rules_file              lines of ID, block|log|off and a Perl pattern; read again whenever it changes
      match_limit             steps after which a rule gives up on a request; by default 0, no limit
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
  /opt/app/releases/2.13.4/CHANGES: { text: "Show the delivery date on the order page\n", daysOld: 19 }
  /opt/app/releases/2.14.0/CHANGES: { text: "Gift wrapping, behind a flag\nSmaller product thumbnails\n", daysOld: 6 }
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
