/** The line that overrides one of a unit's settings for good, and restarts it. */
export function overriding(unit: string, setting: string): string {
  const folder = `/etc/systemd/system/${unit}.service.d`;
  const write = `printf '[Service]\\n${setting}\\n' | sudo tee -a ${folder}/override.conf`;
  return `sudo mkdir -p ${folder} && ${write} && sudo systemctl daemon-reload && sudo systemctl restart ${unit}`;
}
