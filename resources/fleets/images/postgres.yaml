users:
  - { name: postgres, uid: 104, home: /var/lib/postgresql, shell: /bin/bash, comment: PostgreSQL administrator }
files:
  /usr/lib/postgresql/15/bin/postgres: { program: postgres, size: 8740K }
  /var/lib/postgresql/: { owner: postgres }
  /var/lib/postgresql/15/: { owner: postgres }
  /var/lib/postgresql/15/main/: { owner: postgres, mode: "700" }
  /var/lib/postgresql/15/main/PG_VERSION: { owner: postgres, mode: "600", text: "15\n", daysOld: 212 }
  /var/lib/postgresql/15/main/global/: { owner: postgres, mode: "700" }
  /var/lib/postgresql/15/main/global/pg_control: { owner: postgres, mode: "600", size: 8K, daysOld: 0 }
  /var/lib/postgresql/15/main/base/: { owner: postgres, mode: "700" }
  /var/lib/postgresql/15/main/base/16384/: { owner: postgres, mode: "700" }
  /var/lib/postgresql/15/main/base/16384/16401: { owner: postgres, mode: "600", size: 11M, daysOld: 0 }
  /var/lib/postgresql/15/main/base/16384/16412: { owner: postgres, mode: "600", size: 74M, daysOld: 0 }
  /var/lib/postgresql/15/main/base/16384/16425: { owner: postgres, mode: "600", size: 416K, daysOld: 0 }
  /var/lib/postgresql/15/main/pg_wal/: { owner: postgres, mode: "700" }
  /var/lib/postgresql/15/main/pg_wal/00000001000000040000002A: { owner: postgres, mode: "600", size: 16M, daysOld: 0 }
  /var/lib/postgresql/15/main/pg_wal/00000001000000040000002B: { owner: postgres, mode: "600", size: 16M, daysOld: 0 }
  /run/postgresql/: { owner: postgres, mode: "2775" }
  /var/log/postgresql/: { owner: root:postgres, mode: "1775" }
  /var/log/postgresql/postgresql-15-main.log: { owner: postgres:adm, mode: "640" }
  /etc/postgresql/15/main/postgresql.conf:
    owner: postgres
    text: |
      data_directory = '/var/lib/postgresql/15/main'
      hba_file = '/etc/postgresql/15/main/pg_hba.conf'
      listen_addresses = 'localhost'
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
  /etc/systemd/system/postgres.service:
    text: |
      [Unit]
      Description=PostgreSQL 15 database server
      After=network.target

      [Service]
      Type=notify
      User=postgres
      ExecStart=/usr/lib/postgresql/15/bin/postgres -c config_file=/etc/postgresql/15/main/postgresql.conf
      ExecReload=/bin/kill -HUP $MAINPID
      KillMode=mixed

      [Install]
      WantedBy=multi-user.target
      Alias=postgresql.service
  /etc/systemd/system/postgresql.service: { link: /etc/systemd/system/postgres.service }
  /etc/systemd/system/multi-user.target.wants/postgres.service: { link: /etc/systemd/system/postgres.service }
clusters:
  /var/lib/postgresql/15/main:
    roles:
      app: { password: example-only }
    databases:
      shop:
        oid: 16384
        owner: app
        tables:
          customers:
            oid: 16401
            rows: 48210
            rowBytes: 239
            columns:
              id: { type: bigint, key: true }
              email: { type: text, notNull: true, fill: { pattern: "customer#@example.com" } }
              country: { type: text, fill: { oneOf: [US, US, US, GB, DE, DE, FR, CA, NL, AU] } }
              created_at: { type: timestamptz, notNull: true, default: now(), fill: { everyMs: 370000 } }
          orders:
            oid: 16412
            rows: 391774
            rowBytes: 198
            indexed: [customer_id]
            columns:
              id: { type: bigint, key: true }
              customer_id: { type: bigint, notNull: true, fill: { between: [1, 48210] } }
              status:
                type: text
                notNull: true
                default: "'pending'::text"
                fill: { oneOf: [paid, paid, paid, paid, paid, paid, paid, paid, pending, refunded] }
              total: { type: "numeric(10,2)", notNull: true, fill: { between: [4.5, 240] } }
              created_at: { type: timestamptz, notNull: true, default: now(), fill: { everyMs: 2000 } }
          products:
            oid: 16425
            rows: 1840
            rowBytes: 231
            columns:
              id: { type: bigint, key: true }
              sku: { type: text, notNull: true, fill: { pattern: "SKU-#" } }
              name: { type: text, notNull: true, fill: { oneOf: [Enamel mug, Canvas tote, Linen apron, Desk lamp, Notebook] } }
              price_cents: { type: integer, notNull: true, fill: { between: [450, 9900] } }
              stock: { type: integer, notNull: true, default: "0", fill: { between: [0, 400] } }
