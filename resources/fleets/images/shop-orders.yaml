# The services that show products and take orders.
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
      db_pool_size = 32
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
      max_attempts = 0  # then a job that cannot be decoded goes to /data/queue-dead; 0 is for ever
      late_after_seconds = 60  # after this, customers are told that their order is stuck
  /etc/shop/frontend.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8004
      workers = 1024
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
  /etc/shop/scheduler.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8009
      workers = 2
      queue_length = 64
