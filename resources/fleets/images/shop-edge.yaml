# The way in: the load balancer, the gateway and service discovery.
files:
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
      auth_address = 127.0.0.1:8002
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
  /opt/shop/bin/drain-backends:
    mode: "755"
    text: |
      #!/bin/bash
      # Takes the backends that match $1 out of service. The full list is in /etc/shop/backends.default.
      list=/data/loadbalancer/backends
      kept=$(grep -v -- "$1" $list)
      echo "$kept" > $list
      logger -t drain-backends "drained backends matching '$1'; $(grep -c . $list) left"
  /data/dns/: { owner: shop, mode: "2775", daysOld: 0 }
  /data/dns/cache: { owner: shop, mode: "664", text: "# name address fetched_at ttl\n" }
  /data/dns/internal.zone:
    owner: shop
    mode: "664"
    text: |
      ; Read when dns starts or reloads. Answers are kept in /data/dns/cache for their TTL.
      payment.us-east-1.internal.            120 IN A 10.1.0.10
      auth.us-east-1.internal.               120 IN A 10.1.0.10
      worker.eu-west-1.internal.             120 IN A 10.1.0.10
      frontend.ap-south-1.internal.          120 IN A 10.1.0.10
      cache.ap-south-1.internal.             120 IN A 10.1.0.10
      notification.ap-south-1.internal.      120 IN A 10.1.0.10
      search.eu-west-1.internal.             120 IN A 10.1.0.10
      gateway.us-east-1.internal.            120 IN A 10.1.0.10
      scheduler.eu-west-1.internal.          120 IN A 10.1.0.10
      storage.eu-west-1.internal.            120 IN A 10.1.0.10
      metrics_collector.eu-west-1.internal.  120 IN A 10.1.0.10
      email.ap-south-1.internal.             120 IN A 10.1.0.10
      billing.us-east-1.internal.            120 IN A 10.1.0.10
      config.us-east-1.internal.             120 IN A 10.1.0.10
      dns.ap-south-1.internal.               120 IN A 10.1.0.10
      loadbalancer.us-east-1.internal.       120 IN A 10.1.0.10
