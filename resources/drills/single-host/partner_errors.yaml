id: partner_errors
version: 1
title: The partner API is failing
type: false-alarm
fleet: single-host
level: 2
minutes: 8
tags: [http, logs, monitoring]
story: >
  A large share of requests to partners.example.com is failing, minutes after a change went out. The contract with the
  partners has a penalty for downtime.
faults:
  - kind: thin_ratio
    strays: { oneOf: [1, 2, 3, 4] }
decoys: [slow_interrupt]
