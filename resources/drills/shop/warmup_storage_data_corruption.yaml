id: warmup_storage_data_corruption
version: 1
title: Some searches work and some do not
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [data, storage]
story: >
  More than half of all searches fail, and the rest are as quick as ever. Nothing has been released today.
faults:
  - kind: data_corruption
