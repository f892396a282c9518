# One datacenter's sessions, on top of the redis image. Each host brings its own /etc/ledger/auth.conf.
users:
  - { name: ledger, uid: 997, home: /opt/ledger, comment: Ledger services }
files:
  /opt/ledger/bin/auth: { program: ledger-auth, size: 19M, daysOld: 9 }
  /var/log/auth/: { owner: ledger }
  /var/lib/redis/dump.rdb:
    owner: redis
    mode: "660"
    text: |
      REDIS0010{"families":[{"prefix":"session:","population":400,"valueBytes":256,"ttlSeconds":0,"count":400}]}
  /etc/redis/redis.conf:
    owner: redis
    mode: "640"
    text: |
      bind 127.0.0.1
      port 6379
      logfile /var/log/redis/redis-server.log
      save 3600 1 300 100
      dbfilename dump.rdb
      dir /var/lib/redis

      # To evict a session is to sign a customer out.
      maxmemory 48mb
      maxmemory-policy noeviction
  /etc/systemd/system/multi-user.target.wants/auth.service: { link: /etc/systemd/system/auth.service }
  /etc/systemd/system/auth.service:
    text: |
      [Unit]
      Description=Ledger sessions
      After=network.target

      [Service]
      Type=notify
      User=ledger
      ExecStart=/opt/ledger/bin/auth --config /etc/ledger/auth.conf
      ExecReload=/bin/kill -HUP $MAINPID
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
