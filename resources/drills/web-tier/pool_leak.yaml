id: pool_leak
version: 1
title: Time-outs beside an idle database
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [database, releases]
story: >
  Orders time out. The database team has looked already, and says that its server has hardly ever had less to do.
faults:
  - kind: pool_leak
decoys: [slow_interrupt]
