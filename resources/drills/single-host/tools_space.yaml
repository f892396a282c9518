id: tools_space
version: 1
title: Where the space went
type: outage
fleet: single-host
level: 1
minutes: 10
tags: [basics, disk]
story: >
  The shop shows its products but refuses every order. This guided lesson teaches `df`, `du`, `sort`, `lsof` and how to
  ask a command for help.
faults:
  - kind: debug_log
    writer: app
guide:
  - say: Tell people that you have the page.
    command: incident update investigating "Orders are refused. I am looking into it."
    until: update
  - say: Begin with what the app last told systemd.
    command: journalctl -u app -n 5
    until: first-clue
  - say: No space left. `df` reports free space. Nobody remembers every option, so nearly every command explains itself with `--help`. Find the one for readable sizes.
    command: df --help
    until: { shown: --human-readable }
  - say: It is `-h`. A machine has several file systems, each mounted on a directory, and each fills by itself. Look for 100%.
    command: df -h
    until: { shown: 100% /var/log }
  - say: "`du` measures each file under a directory. `sort -h` puts the sizes in order, and `tail` keeps the largest. Each `|` feeds one command into the next."
    command: sudo du -ah /var/log | sort -h | tail -n 5
    until: last-clue
  - say: One file has nearly all of it. Never throw away what you have not looked at. `grep -m 3` stops after three matches, so it is quick even here.
    command: grep -m 3 DEBUG /var/log/app.log
    until: { shown: " DEBUG " }
  - say: Someone left debug logging on for a night. Before you reach for `rm`, ask `lsof` whether a program has the file open.
    command: sudo lsof /var/log/app.log
    until: { shown: SIZE/OFF }
  - say: The app has. `rm` would take only the name, and the space would stay in use until the app let go. Cut the file to zero bytes instead. At work, first copy away any lines that must be kept.
    command: sudo truncate -s 0 /var/log/app.log
    until: recovery
  - say: Name the component and the cause.
    command: incident diagnose app disk-full
    until: diagnosis
  - say: Tell people that it is over.
    command: incident update resolved "A log had filled its disk. Orders work again."
    until: all-clear
  - say: Next time, `df` says which file system, `du` says which file, and `lsof` says who is using it.
    command: incident resolve
    until: end
