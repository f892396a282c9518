appId: app.brownout.desktop
directories:
  buildResources: packaging
icon: packaging/icon.png
files:
  - out
  - resources
  - "!out/main/cli.js"
  - "!resources/python"
  - "!node_modules/better-sqlite3/{deps,src}"
# better-sqlite3 comes with binaries that serve Node and Electron alike.
npmRebuild: false
electronLanguages: [en, en-US]

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # Flipping a fuse breaks the signature without which Apple silicon starts nothing.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: brownout
    name: Brownout bundle
    description: Brownout bundle
    mimeType: application/x-brownout
    role: Viewer

linux:
  target: dir
  category: Education
  extraFiles:
    - { from: packaging/add-to-desktop, to: add-to-desktop }
    - { from: resources/icon.png, to: icon.png }
mac:
  target: dmg
  category: public.app-category.education
win:
  target: nsis
nsis:
  # File types are registered only by an install for all users.
  perMachine: true
