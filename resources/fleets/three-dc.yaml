# Three datacenters on a routed network. Every route is static, so nothing fails over by itself.
player: user

team:
  netops:
    duties: links, routes, traffic shaping, firewalls and the api
    units: [api]
    sudo:
      - /usr/bin/ip route *
      - /usr/bin/ip link *
      - /usr/sbin/tc
      - /usr/sbin/ethtool
      - /usr/sbin/iptables
  dataops:
    duties: the ledger and Patroni, HDFS, Redis and the sessions in auth
    groups: [postgres]
    units: [postgres, patroni, namenode, datanode, redis, auth]
    owns: [/etc/patroni, /etc/hadoop/conf, /etc/ledger]
    sudo:
      - (postgres) ALL
      - /usr/bin/hdfs dfsadmin *
      - /usr/bin/hdfs dfs -setrep *

services:
  api-dc1: { host: dc1_server_a, unit: api, port: 80, needs: [auth-dc1, namenode, ledger-dc1] }
  auth-dc1: { host: dc1_server_b, unit: auth, port: 8081, needs: [redis-dc1] }
  redis-dc1: { host: dc1_server_b, unit: redis, port: 6379 }
  ledger-dc1: { host: dc1_server_a, unit: postgres, port: 5432 }
  patroni-dc1: { host: dc1_server_a, unit: patroni, port: 8008 }
  datanode-dc1: { host: dc1_server_b, unit: datanode, port: 9866 }
  api-dc2: { host: dc2_server_a, unit: api, port: 80, needs: [auth-dc2, namenode, ledger-dc1, ledger-dc2] }
  auth-dc2: { host: dc2_server_b, unit: auth, port: 8081, needs: [redis-dc2] }
  redis-dc2: { host: dc2_server_b, unit: redis, port: 6379 }
  ledger-dc2: { host: dc2_server_a, unit: postgres, port: 5432 }
  patroni-dc2: { host: dc2_server_a, unit: patroni, port: 8008 }
  namenode: { host: dc2_server_b, port: 8020 }
  datanode-dc2a: { host: dc2_server_a, unit: datanode, port: 9866 }
  datanode-dc2b: { host: dc2_server_b, unit: datanode, port: 9866 }
  patroni-dc3: { host: dc3_server_a, unit: patroni, port: 2222 }
  datanode-dc3: { host: dc3_server_b, unit: datanode, port: 9866 }

dns:
  server: 10.0.0.2
  records:
    dc1_router.internal: 10.1.0.1
    dc1_switch.internal: 10.1.0.2
    dc1_server_a.internal: 10.1.0.11
    dc1_server_b.internal: 10.1.0.12
    dc2_router.internal: 10.2.0.1
    dc2_switch.internal: 10.2.0.2
    dc2_server_a.internal: 10.2.0.11
    dc2_server_b.internal: 10.2.0.12
    dc3_router.internal: 10.3.0.1
    dc3_switch.internal: 10.3.0.2
    dc3_server_a.internal: 10.3.0.11
    dc3_server_b.internal: 10.3.0.12
    ledger.example.com: 10.1.0.11
    dc2.ledger.example.com: 10.2.0.11

traffic:
  site: ledger.example.com
  port: 80
  through: 10.0.0.5
  perSecond: 20
  routes:
    - { method: POST, path: /login, share: 0.15 }
    - { method: GET, path: /statement, share: 0.25 }
    - { method: POST, path: /transfer, share: 0.15 }
    - { method: POST, path: /login, share: 0.1, site: dc2.ledger.example.com }
    - { method: GET, path: /statement, share: 0.2, site: dc2.ledger.example.com }
    - { method: POST, path: /transfer, share: 0.15, site: dc2.ledger.example.com }

smokeTest: curl -fsS -m 5 http://ledger.example.com/statement http://dc2.ledger.example.com/statement

precious:
  - { host: dc1_server_a, directory: /var/lib/postgresql/15/main, holds: "dc1's ledger" }
  - { host: dc2_server_a, directory: /var/lib/postgresql/15/main, holds: "dc2's ledger" }

links:
  - { ends: ["dc1_router:fibre0", "dc2_router:fibre0"], network: 172.31.0.0, mbps: 10000, ms: 5 }
  - { ends: ["dc1_router:backup1", "dc2_switch:backup1"], network: 172.31.1.0, mbps: 1000, ms: 25 }
  - { ends: ["dc1_switch:backup2", "dc2_router:backup2"], network: 172.31.2.0, mbps: 1000, ms: 30 }
  - { ends: ["dc1_router:wan13", "dc3_router:wan13"], network: 172.31.13.0, mbps: 1000, ms: 10 }
  - { ends: ["dc2_router:wan23", "dc3_router:wan23"], network: 172.31.23.0, mbps: 1000, ms: 10 }
  - ends: ["dc1_router:oob_tunnel", "dc2_router:oob_tunnel"]
    network: 172.31.99.0
    mbps: 10
    ms: 80
    down: [dc1_router]
  - { ends: ["dc1_router:lan0", "dc1_switch:uplink0"], network: 172.16.1.0, mbps: 40000, ms: 0.1 }
  - { ends: ["dc1_switch:swp1", "dc1_server_a:eth0"], network: 172.16.1.4, mbps: 10000, ms: 0.1 }
  - { ends: ["dc1_switch:swp2", "dc1_server_b:eth0"], network: 172.16.1.8, mbps: 10000, ms: 0.1 }
  - { ends: ["dc2_router:lan0", "dc2_switch:uplink0"], network: 172.16.2.0, mbps: 40000, ms: 0.1 }
  - { ends: ["dc2_switch:swp1", "dc2_server_a:eth0"], network: 172.16.2.4, mbps: 10000, ms: 0.1 }
  - { ends: ["dc2_switch:swp2", "dc2_server_b:eth0"], network: 172.16.2.8, mbps: 10000, ms: 0.1 }
  - { ends: ["dc3_router:lan0", "dc3_switch:uplink0"], network: 172.16.3.0, mbps: 40000, ms: 0.1 }
  - { ends: ["dc3_switch:swp1", "dc3_server_a:eth0"], network: 172.16.3.4, mbps: 10000, ms: 0.1 }
  - { ends: ["dc3_switch:swp2", "dc3_server_b:eth0"], network: 172.16.3.8, mbps: 10000, ms: 0.1 }

hosts:
  dc1_server_a: &server
    images: [debian-12, three-dc, hdfs-client, postgres, three-dc-ledger]
    cores: 8
    memory: 16384M
    swap: 0M
    openPorts: [22, 80, 2222, 5432, 8008, 9866]
    mounts: [{ path: /, device: /dev/sda1, size: 204800M }]
    group: dc1
    address: 10.1.0.11
    routes: { default: 172.16.1.5 }
    files:
      /etc/ledger/api.conf:
        text: |
          port = 80
          workers = 64
          queue_length = 200
          timeout_ms = 1500
          auth_address = 10.1.0.12:8081
          namenode_address = 10.2.0.12:8020
          # Writes go to the first of these that takes them.
          ledger_addresses = 10.1.0.11:5432, 10.2.0.11:5432
          ledger_password = example-only
      /etc/patroni/patroni.yml:
        text: |
          scope: ledger
          name: dc1
          raft:
            self_addr: 10.1.0.11:2222
            partner_addrs: [10.2.0.11:2222, 10.3.0.11:2222]
          postgresql:
            use_pg_rewind: false
  dc1_server_b:
    <<: *server
    images: [debian-12, three-dc, hdfs-client, hdfs-datanode, redis, three-dc-auth]
    openPorts: [22, 8081, 9866, 9867]
    group: dc1
    address: 10.1.0.12
    routes: { default: 172.16.1.9 }
    files:
      /etc/ledger/auth.conf:
        text: |
          port = 8081
          workers = 16
          queue_length = 200
          redis_address = 127.0.0.1:6379
          # The other datacenter is told of each login, in the background.
          peer_address = 10.2.0.12:8081
          retries = 3
          # For debugging: keep each failed try in Redis. Nothing reads or removes them.
          keep_retry_records = false
  dc1_switch: &appliance
    images: [debian-12, three-dc]
    cores: 2
    memory: 2048M
    swap: 0M
    openPorts: [22]
    mounts: [{ path: /, device: /dev/sda1, size: 8192M }]
    forwards: true
    group: dc1
    address: 10.1.0.2
    routes: { default: 172.16.1.1, 10.1.0.11: 172.16.1.6, 10.1.0.12: 172.16.1.10 }
  dc1_router:
    <<: *appliance
    group: dc1
    address: 10.1.0.1
    routes:
      10.1.0.2: 172.16.1.2
      10.1.0.11: 172.16.1.2
      10.1.0.12: 172.16.1.2
      10.2.0.0/16: 172.31.0.2
      10.3.0.0/16: 172.31.13.2

  dc2_server_a:
    <<: *server
    images: [debian-12, three-dc, hdfs-client, hdfs-datanode, postgres, three-dc-ledger]
    openPorts: [22, 80, 2222, 5432, 8008, 9866, 9867]
    group: dc2
    address: 10.2.0.11
    routes: { default: 172.16.2.5 }
    files:
      /etc/ledger/api.conf:
        text: |
          port = 80
          workers = 64
          queue_length = 200
          timeout_ms = 1500
          auth_address = 10.2.0.12:8081
          namenode_address = 10.2.0.12:8020
          # Writes go to the first of these that takes them.
          ledger_addresses = 10.2.0.11:5432, 10.1.0.11:5432
          ledger_password = example-only
      /etc/patroni/patroni.yml:
        text: |
          scope: ledger
          name: dc2
          raft:
            self_addr: 10.2.0.11:2222
            partner_addrs: [10.1.0.11:2222, 10.3.0.11:2222]
          postgresql:
            use_pg_rewind: false
  dc2_server_b:
    <<: *server
    images: [debian-12, three-dc, hdfs-client, hdfs-datanode, hdfs-namenode, redis, three-dc-auth]
    openPorts: [22, 8020, 8081, 9866, 9867]
    group: dc2
    address: 10.2.0.12
    routes: { default: 172.16.2.9 }
    files:
      /etc/ledger/auth.conf:
        text: |
          port = 8081
          workers = 16
          queue_length = 200
          redis_address = 127.0.0.1:6379
          # The other datacenter is told of each login, in the background.
          peer_address = 10.1.0.12:8081
          retries = 3
          # For debugging: keep each failed try in Redis. Nothing reads or removes them.
          keep_retry_records = false
  dc2_switch:
    <<: *appliance
    group: dc2
    address: 10.2.0.2
    routes: { default: 172.16.2.1, 10.2.0.11: 172.16.2.6, 10.2.0.12: 172.16.2.10 }
  dc2_router:
    <<: *appliance
    group: dc2
    address: 10.2.0.1
    routes:
      10.2.0.2: 172.16.2.2
      10.2.0.11: 172.16.2.2
      10.2.0.12: 172.16.2.2
      10.1.0.0/16: 172.31.0.1
      10.3.0.0/16: 172.31.23.2

  dc3_server_a:
    <<: *server
    images: [debian-12, three-dc, hdfs-client, three-dc-witness]
    openPorts: [22, 2222]
    group: dc3
    address: 10.3.0.11
    routes: { default: 172.16.3.5 }
    files: {}
  dc3_server_b:
    <<: *server
    images: [debian-12, three-dc, hdfs-client, hdfs-datanode]
    openPorts: [22, 9866, 9867]
    group: dc3
    address: 10.3.0.12
    routes: { default: 172.16.3.9 }
    files: {}
  dc3_switch:
    <<: *appliance
    group: dc3
    address: 10.3.0.2
    routes: { default: 172.16.3.1, 10.3.0.11: 172.16.3.6, 10.3.0.12: 172.16.3.10 }
  dc3_router:
    <<: *appliance
    group: dc3
    address: 10.3.0.1
    routes:
      10.3.0.2: 172.16.3.2
      10.3.0.11: 172.16.3.2
      10.3.0.12: 172.16.3.2
      10.1.0.0/16: 172.31.13.1
      10.2.0.0/16: 172.31.23.1
