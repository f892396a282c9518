# Three datacenters on a routed network. Every route is static, so nothing fails over by itself.
player: user

services:
  web-dc1: { host: dc1_server_a, unit: app, port: 80 }
  web-dc2: { host: dc2_server_a, unit: app, port: 80 }
  web-dc3: { host: dc3_server_a, unit: app, port: 80 }

dns:
  server: 10.0.0.2
  records:
    ledger.example.com: 10.1.0.11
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

traffic:
  site: ledger.example.com
  port: 80
  through: 10.0.0.5
  perSecond: 20
  routes:
    - { method: GET, path: /, share: 1 }

smokeTest: curl -fsS -m 5 http://ledger.example.com/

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
    images: [debian-12, three-dc, three-dc-web]
    cores: 8
    memory: 16384M
    swap: 0M
    openPorts: [22, 80]
    mounts: [{ path: /, device: /dev/sda1, size: 204800M }]
    group: dc1
    address: 10.1.0.11
    routes: { default: 172.16.1.5 }
  dc1_server_b: { <<: *server, group: dc1, address: 10.1.0.12, routes: { default: 172.16.1.9 } }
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

  dc2_server_a: { <<: *server, group: dc2, address: 10.2.0.11, routes: { default: 172.16.2.5 } }
  dc2_server_b: { <<: *server, group: dc2, address: 10.2.0.12, routes: { default: 172.16.2.9 } }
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

  dc3_server_a: { <<: *server, group: dc3, address: 10.3.0.11, routes: { default: 172.16.3.5 } }
  dc3_server_b: { <<: *server, group: dc3, address: 10.3.0.12, routes: { default: 172.16.3.9 } }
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
