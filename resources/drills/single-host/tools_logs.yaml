id: tools_logs
version: 1
title: Finding your way around
type: outage
fleet: single-host
level: 1
minutes: 10
tags: [basics, logs]
story: >
  Orders are failing, and the answer is in a file somewhere. This guided lesson teaches `cd`, `ls`, `tail`, `grep` and
  pipes.
faults:
  - kind: service_down
    service: postgres
    how: killed
guide:
  - say: Tell people that you have the page. Then there is time to learn.
    command: incident update investigating "Orders are failing. I am looking into it."
    until: update
  - say: A shell is always in some directory. `cd` moves to another and `pwd` prints where you are. Logs live in /var/log. `&&` runs the second command only if the first worked.
    command: cd /var/log && pwd
    until: { shown: /var/log }
  - say: "`ls` lists what is here. `-l` adds the owner, size and time of each file, and `-h` makes sizes readable. Press Tab to complete a name, and the up arrow to get a line back."
    command: ls -lh
    until: { shown: kern.log }
  - say: app.log is far too large to read, but the news is at its end. `tail` prints the last lines. If you ever print too much, Ctrl-C stops it.
    command: tail -n 10 /var/log/app.log
    until: first-clue
  - say: One error repeats and drowns the rest. `grep` keeps only the lines that hold some text, and a pipe, `|`, hands them to the next command. Find the last three requests that got status 500.
    command: grep ' 500 ' /var/log/app.log | tail -n 3
    until: { shown: 'error="connection' }
  - say: Nothing answers on port 5432, which is PostgreSQL's. systemd starts and watches services, and `journalctl` reads its log. `-u` picks one service.
    command: journalctl -u postgres -n 5
    until: last-clue
  - say: It ended on signal 9, KILL, so something killed it. `sudo` runs a command as root, and writes each one to auth.log. Search there.
    command: grep kill /var/log/auth.log
    until: { shown: kill -9 }
  - say: The deploy account did it, and the database itself is sound. Starting a service needs root, so put `sudo` in front.
    command: sudo systemctl start postgres
    until: recovery
  - say: The app showed the errors, but they began elsewhere. Name the place where they began.
    command: incident diagnose postgres crashed
    until: diagnosis
  - say: Tell people that it is over.
    command: incident update resolved "The database had been killed. Orders work again."
    until: all-clear
  - say: Next time, go the same way. List the logs, read the end, search, and follow the complaint to the next service.
    command: incident resolve
    until: end
