# PostgreSQL and Redis as web-tier runs them, open to its own network.
files:
  /etc/postgresql/15/main/postgresql.conf:
    owner: postgres
    text: |
      data_directory = '/var/lib/postgresql/15/main'
      hba_file = '/etc/postgresql/15/main/pg_hba.conf'
      listen_addresses = '*'
      port = 5432
      max_connections = 100
      shared_buffers = 1GB
      log_line_prefix = '%m [%p] %q%u@%d '
      cluster_name = '15/main'
  /etc/postgresql/15/main/pg_hba.conf:
    owner: postgres
    mode: "640"
    text: |
      # TYPE  DATABASE  USER      ADDRESS       METHOD
      local   all       postgres                peer
      local   all       all                     peer
      host    all       all       127.0.0.1/32  scram-sha-256
      host    all       all       10.0.2.0/24   scram-sha-256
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
