id: cron_job_failure
version: 1
title: The last backup is getting old
type: latent
fleet: single-host
level: 2
minutes: 10
tags: [cron, backups]
story: >
  The database should be dumped to /var/backups/db every fifteen minutes, and the newest dump is well past that. No
  customer has noticed, and none will until the day that we need it.
faults:
  - kind: missing_script
decoys: [colleague_login, slow_interrupt]
