# The host from which the app is released: it has the deploy and flags commands.
files:
  /home/user/runbooks/: { owner: user }
  /home/user/runbooks/releases.md:
    owner: user
    text: |
      # Releases and flags

      deploy history       what has changed, on every host
      deploy status        which release each host runs
      deploy releases      what each release holds
      deploy rollback      back to the release before, one host at a time
      deploy restart       the same way, after a change to /etc/app.conf
      flags                the feature flags; "flags set NAME off" acts at once

      Anyone on call may roll back or turn a flag off, and need not ask first.
      The app's settings are explained in /opt/app/README, beside the app.
