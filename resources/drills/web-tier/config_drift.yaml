id: config_drift
version: 1
title: It passed in staging
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [config, releases]
story: >
  Carts and orders fail now and then, and often work on the next try. Today's release ran in staging for a week
  without an error, and the security team needs it to go out.
faults:
  - kind: config_drift
    key: { oneOf: [missing, stale] }
decoys: [colleague_login]
