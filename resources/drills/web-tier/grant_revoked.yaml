id: grant_revoked
version: 1
title: Healthy servers, failing orders
type: outage
fleet: web-tier
level: 2
minutes: 8
tags: [database, permissions]
story: >
  Part of ordering fails every time, and every server says that it is well. Nothing has been released today.
faults:
  - kind: grant_revoked
    right: { oneOf: [sequence, insert, select] }
decoys: [colleague_login]
