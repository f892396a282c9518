# PostgreSQL's settings on web-tier, the same on the primary and its standby.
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
      host    replication  replicator  10.0.2.0/24  scram-sha-256
  /var/lib/postgresql/.pgpass:
    owner: postgres
    mode: "600"
    text: |
      *:5432:*:replicator:example-only
