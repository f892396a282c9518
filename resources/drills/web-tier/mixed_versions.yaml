id: mixed_versions
version: 1
title: Everything costs one cent, sometimes
type: outage
fleet: web-tier
level: 4
minutes: 15
tags: [releases, config]
story: >
  Customers are posting pictures of one-cent orders, and finance is on the phone. No server reports an error. The
  author of this morning's release asks you to roll it back at once.
faults:
  - kind: mixed_versions
    missed: { oneOf: [deploy, restart] }
decoys: [colleague_login]
