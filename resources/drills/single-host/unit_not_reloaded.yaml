id: unit_not_reloaded
version: 1
title: The unit looks right and will not start
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [systemd, config]
story: >
  The app has been down since a small tidy-up. Two people have read the change and can find nothing wrong with it.
faults:
  - kind: unit_not_reloaded
    moved: { oneOf: [environment, directory] }
decoys: [old_debug_file]
