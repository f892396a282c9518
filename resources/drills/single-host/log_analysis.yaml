id: log_analysis
version: 1
title: Carts failed for a while
type: investigation
fleet: single-host
level: 1
minutes: 5
tags: [logs, grep]
story: >
  A few customers could not add to their carts earlier this morning. It stopped by itself. Support is writing to them,
  and needs to know when it began. The app logs to /var/log/app.log.
question: At what time, to the second, did the app answer its first HTTP 500?
faults:
  - kind: brief_outage
decoys: [colleague_login]
