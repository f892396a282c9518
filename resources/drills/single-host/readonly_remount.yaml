id: readonly_remount
version: 1
title: Nobody can pay, and nothing was changed
type: outage
fleet: single-host
level: 4
minutes: 15
tags: [disk, processes]
story: >
  Every checkout fails while the rest of the shop works. Nothing has been released for days. The hosting company
  mentions a short network blip, now over.
faults:
  - kind: readonly_remount
decoys: [slow_interrupt, colleague_login]
