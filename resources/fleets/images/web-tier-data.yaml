# What only web-tier's db-1 has: Redis, open to its own network, and what the standby needs of the primary.
clusters:
  /var/lib/postgresql/15/main:
    roles:
      replicator: { password: example-only, replication: true }
    slots: [db_2]
files:
  /var/lib/postgresql/15/main/pg_replslot/db_2/: { owner: postgres, mode: "700" }
  /var/lib/postgresql/15/main/pg_replslot/db_2/state: { owner: postgres, mode: "600", text: "db_2\n", daysOld: 0 }
  /etc/redis/redis.conf:
    owner: redis
    mode: "640"
    text: |
      bind 0.0.0.0
      protected-mode yes
      requirepass example-only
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
