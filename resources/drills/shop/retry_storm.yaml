id: retry_storm
version: 1
title: The rush is over, the outage is not
type: outage
fleet: shop
level: 3
minutes: 15
steps: 50
tags: [retries, overload]
story: >
  A newsletter brought four times the usual traffic for half a minute. Traffic is normal again, and most pages still
  time out.
faults:
  - kind: retry_storm
