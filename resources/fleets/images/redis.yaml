# Redis starts empty unless the host brings a /var/lib/redis/dump.rdb, as single-host does.
users:
  - { name: redis, uid: 105, home: /var/lib/redis }
files:
  /usr/bin/redis-server: { program: redis-server, size: 1420K }
  /etc/redis/: { owner: redis, mode: "2775" }
  /var/lib/redis/: { owner: redis, mode: "750" }
  /var/log/redis/: { owner: redis:adm, mode: "2750" }
  /var/log/redis/redis-server.log: { owner: redis:adm, mode: "660" }
  /etc/redis/redis.conf:
    owner: redis
    mode: "640"
    text: |
      bind 127.0.0.1
      protected-mode yes
      port 6379
      timeout 0
      logfile /var/log/redis/redis-server.log

      # Snapshots: after so many seconds, if there were so many changes.
      save 3600 1 300 100 60 10000
      stop-writes-on-bgsave-error yes
      dbfilename dump.rdb
      dir /var/lib/redis
      appendonly no

      maxclients 10000
      maxmemory 512mb
      maxmemory-policy allkeys-lru
  /usr/lib/systemd/system/redis.service:
    text: |
      [Unit]
      Description=Advanced key-value store
      After=network.target

      [Service]
      Type=notify
      User=redis
      ExecStart=/usr/bin/redis-server /etc/redis/redis.conf
      Restart=always

      [Install]
      WantedBy=multi-user.target
      Alias=redis-server.service
  /etc/systemd/system/redis-server.service: { link: /lib/systemd/system/redis.service }
  /etc/systemd/system/multi-user.target.wants/redis.service: { link: /lib/systemd/system/redis.service }
