# The API and one copy of the ledger, on top of the postgres image. Each host brings its own api.conf and patroni.yml.
files:
  /opt/ledger/bin/api: { program: ledger-api, size: 31M, daysOld: 9 }
  /var/log/api/: {}
  /usr/bin/patroni: { program: patroni, size: 1K }
  /home/user/.pgpass: { owner: user, mode: "600", text: "*:5432:ledger:app:example-only\n" }
  /root/.pgpass: { mode: "600", text: "*:5432:ledger:app:example-only\n" }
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
      cluster_name = 'ledger'
  /etc/postgresql/15/main/pg_hba.conf:
    owner: postgres
    mode: "640"
    text: |
      # TYPE  DATABASE  USER  ADDRESS       METHOD
      local   all       all                 peer
      host    all       all   127.0.0.1/32  scram-sha-256
      host    all       all   10.0.0.0/8    scram-sha-256
  /etc/systemd/system/multi-user.target.wants/api.service: { link: /etc/systemd/system/api.service }
  /etc/systemd/system/api.service:
    text: |
      [Unit]
      Description=Ledger API
      After=network.target

      [Service]
      Type=notify
      ExecStart=/opt/ledger/bin/api --config /etc/ledger/api.conf
      ExecReload=/bin/kill -HUP $MAINPID
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/patroni.service: { link: /etc/systemd/system/patroni.service }
  /etc/systemd/system/patroni.service:
    text: |
      [Unit]
      Description=Leader election for PostgreSQL
      After=network.target

      [Service]
      Type=notify
      User=postgres
      ExecStart=/usr/bin/patroni /etc/patroni/patroni.yml
      ExecReload=/bin/kill -HUP $MAINPID
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
clusters:
  /var/lib/postgresql/15/main:
    roles:
      app: { password: example-only }
    databases:
      ledger:
        oid: 16384
        owner: app
        tables:
          ledger:
            oid: 16401
            rows: 500
            rowBytes: 96
            columns:
              id: { type: bigint, key: true }
              key: { type: text, fill: { pattern: "txn_#", plus: 999 } }
              amount: { type: "numeric(10,2)", notNull: true, fill: { between: [1, 900] } }
              written_in: { type: text, fill: { writer: true } }
              written_at: { type: timestamptz, notNull: true, default: now(), fill: { everyMs: 400 } }
              merged_from: { type: text }
