# Search, storage, shared settings and metrics.
forEach:
  - names:
      [
        search,
        storage,
        storage/packs,
        storage/originals,
        storage/incoming,
        storage-replica,
        config,
        config/versions,
        metrics,
        metrics/blocks,
      ]
    files:
      /data/{name}/: { owner: shop, mode: "2775" }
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
      max_lag = 5000  # changes; queries are refused while the index is further behind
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
      retention_days = 7  # a day's block takes about 1.2 GB
  /etc/shop/config.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8014
      workers = 8
      queue_length = 16

  /data/search/products.idx:
    { owner: shop, mode: "664", text: "SIDX\0\x03\x01\x10\0\0\x1c\x04\0\x17\0\0", size: 48K, daysOld: 0 }
  /data/search/commit:
    owner: shop
    mode: "664"
    text: |
      checkpoint 48210000
      sha256 4c2c29e82726f885ccc097884b91a436c3d21ceda68c826baf328223fcedbf1a
      check 2d91a88c
  /var/backups/search/products.idx:
    { owner: shop, text: "SIDX\0\x03\x01\x10\0\0\x1c\x04\0\x17\0\0", size: 48K, daysOld: 9 }
  /var/backups/search/commit:
    owner: shop
    daysOld: 9
    text: |
      checkpoint 46583112
      sha256 4c2c29e82726f885ccc097884b91a436c3d21ceda68c826baf328223fcedbf1a
      check 7d60384a

  /data/storage/README:
    text: |
      packs/      the catalogue, checked against SHA256SUMS; ../storage-replica is a copy on another disk
      originals/  what customers have uploaded; there is no other copy
      incoming/   uploads that have not been completed; a client that gives up starts a new one
  /data/storage/packs/SHA256SUMS: &manifest
    owner: shop
    mode: "664"
    text: |
      0f9de62c28e2dc141491dbd3886b006ce0b4c3503a3671aa50261877adb8e09f  pack-01.pack
      33ebcd007268c4828bcf7dedf039de3e89e7c82b9f9df19b1900c495115aff68  pack-02.pack
      95f9427a8439c57a689d78d3fa9b02156554c8732291e7348694516226e3b6b1  pack-03.pack
      4e72b05d7317eb75c6b6a0f18861b90cfeae586c46a2477c8e697ab9a8f09e27  pack-04.pack
      c3688713bbf000ceeb2779d5f462ba3b5f1dce63010e2e051b07aec948d24984  pack-05.pack
      44ddabf65e1044488305a4306e7c93cf8464d1c0b7ec5251ed0f917ec074f68a  pack-06.pack
  /data/storage-replica/SHA256SUMS: *manifest
  /data/storage/packs/pack-01.pack:
    &pack1 { owner: shop, mode: "664", text: "PACK\0\x02\01\x10\0\0\x1c\x04\0\x17\0", size: 17K }
  /data/storage-replica/pack-01.pack: *pack1
  /data/storage/packs/pack-02.pack:
    &pack2 { owner: shop, mode: "664", text: "PACK\0\x02\02\x10\0\0\x1c\x04\0\x17\0", size: 19K }
  /data/storage-replica/pack-02.pack: *pack2
  /data/storage/packs/pack-03.pack:
    &pack3 { owner: shop, mode: "664", text: "PACK\0\x02\03\x10\0\0\x1c\x04\0\x17\0", size: 21K }
  /data/storage-replica/pack-03.pack: *pack3
  /data/storage/packs/pack-04.pack:
    &pack4 { owner: shop, mode: "664", text: "PACK\0\x02\04\x10\0\0\x1c\x04\0\x17\0", size: 23K }
  /data/storage-replica/pack-04.pack: *pack4
  /data/storage/packs/pack-05.pack:
    &pack5 { owner: shop, mode: "664", text: "PACK\0\x02\05\x10\0\0\x1c\x04\0\x17\0", size: 25K }
  /data/storage-replica/pack-05.pack: *pack5
  /data/storage/packs/pack-06.pack:
    &pack6 { owner: shop, mode: "664", text: "PACK\0\x02\06\x10\0\0\x1c\x04\0\x17\0", size: 27K }
  /data/storage-replica/pack-06.pack: *pack6
  /data/storage/originals/2025-q2.vol: { owner: shop, size: 21311M, daysOld: 272 }
  /data/storage/originals/2025-q3.vol: { owner: shop, size: 24877M, daysOld: 180 }
  /data/storage/originals/2025-q4.vol: { owner: shop, size: 33102M, daysOld: 88 }
  /data/storage/originals/2026-q1.vol: { owner: shop, size: 27459M, daysOld: 0 }

  /data/config/versions/v41.conf:
    owner: deploy:shop
    mode: "664"
    daysOld: 33
    text: |
      currency = EUR
      search_page_size = 20
      scrapes_per_round = 2
  /data/config/versions/v42.conf:
    owner: deploy:shop
    mode: "664"
    daysOld: 12
    text: |
      currency = EUR
      search_page_size = 24
      scrapes_per_round = 2
  /data/config/current: { owner: "deploy:shop", link: versions/v42.conf, daysOld: 12 }

  /etc/shop/scrape.targets:
    owner: root:shop
    mode: "664"
    text: |
      payment 127.0.0.1:8001
      auth 127.0.0.1:8002
      worker 127.0.0.1:8003
      frontend 127.0.0.1:8004
      cache 127.0.0.1:8005
      notification 127.0.0.1:8006
      search 127.0.0.1:8007
      gateway 127.0.0.1:8008
      scheduler 127.0.0.1:8009
      storage 127.0.0.1:8010
      metrics_collector 127.0.0.1:8011
      email 127.0.0.1:8012
      billing 127.0.0.1:8013
      config 127.0.0.1:8014
      dns 127.0.0.1:8015
      loadbalancer 127.0.0.1:8016
  /data/metrics/blocks/2026-03-23.block: { owner: shop, size: 1200M, daysOld: 6 }
  /data/metrics/blocks/2026-03-24.block: { owner: shop, size: 1200M, daysOld: 5 }
  /data/metrics/blocks/2026-03-25.block: { owner: shop, size: 1200M, daysOld: 4 }
  /data/metrics/blocks/2026-03-26.block: { owner: shop, size: 1200M, daysOld: 3 }
  /data/metrics/blocks/2026-03-27.block: { owner: shop, size: 1200M, daysOld: 2 }
  /data/metrics/blocks/2026-03-28.block: { owner: shop, size: 1200M, daysOld: 1 }
  /data/metrics/blocks/2026-03-29.block: { owner: shop, size: 1200M, daysOld: 0 }
