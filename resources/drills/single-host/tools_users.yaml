id: tools_users
version: 1
title: Who may do what
type: outage
fleet: single-host
level: 1
minutes: 10
tags: [basics, permissions]
story: >
  Carts stopped working after a colleague tidied up. This guided lesson teaches `id`, `ps`, `ls -l`, `sudo` and
  `chown`.
faults:
  - kind: wrong_owner
    at: directory
guide:
  - say: Tell people that you have the page.
    command: incident update investigating "Carts are failing. I am looking into it."
    until: update
  - say: Read the app's last errors.
    command: grep ERROR /var/log/app.log | tail -n 3
    until: first-clue
  - say: Permission denied. What is allowed depends on who asks. `id` prints your user and your groups. The group adm is what let you read that log.
    command: id
    until: { shown: uid= }
  - say: A running program is a process, and it has a user too. `ps` lists processes. `-C` picks them by name, and `-o` chooses the columns.
    command: ps -o user,pid,cmd -C app
    until: { shown: bin/app }
  - say: It runs as the user app. Now look at the directory that it complains of. `ls -l` prints the rights, the owner and the group.
    command: sudo ls -l /var/lib/shop
    until: last-clue
  - say: "`drwxr-x---` is a directory, then read, write and enter for its owner, read and enter for its group, and nothing for others. sessions belongs to root, so app is one of the others. Test that idea. `sudo -u` acts as another user."
    command: sudo -u app touch /var/lib/shop/sessions/test
    until: { shown: cannot touch }
  - say: The same refusal. `chmod 777` would end it, and let every account forge a customer's session. sessions.old shows the right owner, so give it back with `chown USER:GROUP`. `-R` includes what is inside.
    command: sudo chown -R app:app /var/lib/shop/sessions
    until: recovery
  - say: Name the component and the cause.
    command: incident diagnose app permissions
    until: diagnosis
  - say: Tell people that it is over.
    command: incident update resolved "A directory had the wrong owner. Carts work again."
    until: all-clear
  - say: Next time, ask who the process runs as, who owns the path, and what is the least that would let it in.
    command: incident resolve
    until: end
