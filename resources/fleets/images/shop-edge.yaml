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
