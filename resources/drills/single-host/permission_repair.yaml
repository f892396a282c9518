id: permission_repair
version: 1
title: Old exports are piling up
type: latent
fleet: single-host
level: 1
minutes: 5
tags: [cron, permissions]
story: >
  Customers can download an export of their data, and we promise to delete it soon after. A scheduled job does that,
  and monitoring says that it has stopped finishing. Make it work again, without you.
faults:
  - kind: lost_execute_bit
decoys: [slow_interrupt]
