# Search, storage, shared settings and metrics.
files:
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
  /etc/shop/config.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8014
      workers = 8
      queue_length = 16
