# Sixteen services with a SQLite database and a job queue. They share one host, and mail leaves through two others.
player: user

services:
  payment: { host: shop-1, group: us-east-1, port: 8001, needs: [auth, gateway] }
  auth: { host: shop-1, group: us-east-1, port: 8002 }
  worker: { host: shop-1, group: eu-west-1, port: 8003, needs: [scheduler, payment] }
  frontend: { host: shop-1, group: ap-south-1, port: 8004, needs: [gateway, auth, cache] }
  cache: { host: shop-1, group: ap-south-1, port: 8005 }
  notification: { host: shop-1, group: ap-south-1, port: 8006, needs: [email, worker] }
  search: { host: shop-1, group: eu-west-1, port: 8007, needs: [config, storage] }
  gateway: { host: shop-1, group: us-east-1, port: 8008, needs: [dns] }
  scheduler: { host: shop-1, group: eu-west-1, port: 8009 }
  storage: { host: shop-1, group: eu-west-1, port: 8010 }
  metrics_collector: { host: shop-1, group: eu-west-1, port: 8011, needs: [config] }
  email: { host: shop-1, group: ap-south-1, port: 8012 }
  billing: { host: shop-1, group: us-east-1, port: 8013, needs: [payment, auth] }
  config: { host: shop-1, group: us-east-1, port: 8014 }
  dns: { host: shop-1, group: ap-south-1, port: 8015 }
  loadbalancer: { host: shop-1, group: us-east-1, port: 8016, needs: [dns, gateway, frontend, search, payment, worker, billing, notification, storage] }

dns:
  server: 10.0.0.2
  records:
    shop.example.com: &shop 10.1.0.10
    shop-1.internal: *shop
    payment.us-east-1.internal: *shop
    auth.us-east-1.internal: *shop
    worker.eu-west-1.internal: *shop
    frontend.ap-south-1.internal: *shop
    cache.ap-south-1.internal: *shop
    notification.ap-south-1.internal: *shop
    search.eu-west-1.internal: *shop
    gateway.us-east-1.internal: *shop
    scheduler.eu-west-1.internal: *shop
    storage.eu-west-1.internal: *shop
    metrics_collector.eu-west-1.internal: *shop
    email.ap-south-1.internal: *shop
    billing.us-east-1.internal: *shop
    config.us-east-1.internal: *shop
    dns.ap-south-1.internal: *shop
    loadbalancer.us-east-1.internal: *shop

traffic:
  site: shop.example.com
  port: 8016
  through: 10.0.0.5
  perSecond: 60
  routes:
    - { method: GET, path: /products, share: 0.5 }
    - { method: GET, path: /search, share: 0.15 }
    - { method: POST, path: /checkout, share: 0.015 }
    - { method: GET, path: /payments, share: 0.08 }
    - { method: GET, path: /orders, share: 0.07 }
    - { method: GET, path: /invoices, share: 0.06 }
    - { method: POST, path: /notifications, share: 0.06 }
    - { method: GET, path: /uploads, share: 0.065 }

smokeTest: status

precious:
  - { host: shop-1, directory: /data/app.db, holds: the database }

hosts:
  shop-1:
    images: [debian-12, shop]
    address: *shop
    cores: 8
    memory: 16384M
    swap: 2048M
    openPorts: [22, 8016]
    mounts:
      - { path: /, device: /dev/sda1, size: 81920M }
      - { path: /boot, device: /dev/sda2, size: 512M }
      - { path: /data, device: /dev/sdb1, size: 102400M }
    files:
      /etc/shop/payment.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8001
          workers = 64
          queue_length = 32
          timeout_ms = 1500
          retries = 1
          auth_address = 127.0.0.1:8002
          gateway_address = 127.0.0.1:8008
          db_timeout_ms = 1200
      /etc/shop/auth.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8002
          workers = 4
          queue_length = 320
      /etc/shop/worker.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8003
          workers = 10
          queue_length = 16
          timeout_ms = 1500
          retries = 1
          scheduler_address = 127.0.0.1:8009
          payment_address = 127.0.0.1:8001
          prefetch = 1000  # jobs taken at once; they share the workers
          job_timeout_seconds = 10
          late_after_seconds = 60  # after this, customers are told that their order is stuck
      /etc/shop/frontend.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8004
          workers = 256
          queue_length = 64
          timeout_ms = 1500
          retries = 1
          gateway_address = 127.0.0.1:8008
          auth_address = 127.0.0.1:8002
          cache_address = 127.0.0.1:8005
          db_timeout_ms = 1200
      /etc/shop/cache.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8005
          workers = 4
          queue_length = 256
          ttl_seconds = 360
      /etc/shop/notification.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8006
          workers = 32
          queue_length = 16
          timeout_ms = 1500
          retries = 1
          email_address = 127.0.0.1:8012
          worker_address = 127.0.0.1:8003
      /etc/shop/search.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8007
          workers = 32
          queue_length = 16
          timeout_ms = 1500
          retries = 1
          config_address = 127.0.0.1:8014
          storage_address = 127.0.0.1:8010
      /etc/shop/gateway.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8008
          workers = 16
          queue_length = 256
          timeout_ms = 1500
          retries = 1
          dns_address = 127.0.0.1:8015
          rate_limit = 400  # customer requests a second
          breaker_reset_seconds = 10  # 0 keeps an open breaker open until it is reset by hand
      /etc/shop/scheduler.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8009
          workers = 2
          queue_length = 64
      /etc/shop/storage.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8010
          workers = 16
          queue_length = 16
      /etc/shop/metrics_collector.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8011
          workers = 4
          queue_length = 16
          timeout_ms = 1500
          retries = 1
          config_address = 127.0.0.1:8014
      /etc/shop/email.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8012
          workers = 16
          queue_length = 16
      /etc/shop/billing.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8013
          workers = 32
          queue_length = 16
          timeout_ms = 4000
          retries = 1
          payment_address = 127.0.0.1:8001
          auth_address = 127.0.0.1:8002
      /etc/shop/config.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8014
          workers = 8
          queue_length = 16
      /etc/shop/dns.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8015
          workers = 8
          queue_length = 64
      /etc/shop/loadbalancer.conf:
        owner: root:shop
        mode: "664"
        text: |
          port = 8016
          workers = 2048
          queue_length = 1024
          timeout_ms = 10000
          retries = 0
          dns_address = 127.0.0.1:8015
          gateway_address = 127.0.0.1:8008
      /etc/shop/backends.default:
        text: &backends |
          /products      frontend.ap-south-1.internal:8004
          /search        search.eu-west-1.internal:8007
          /checkout      payment.us-east-1.internal:8001
          /payments      payment.us-east-1.internal:8001
          /orders        worker.eu-west-1.internal:8003
          /invoices      billing.us-east-1.internal:8013
          /notifications notification.ap-south-1.internal:8006
          /uploads       storage.eu-west-1.internal:8010
      /data/loadbalancer/backends: { owner: shop, mode: "664", text: *backends }
