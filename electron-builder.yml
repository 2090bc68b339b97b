appId: dev.downbeat.console
directories:
  output: release
  buildResources: resources
icon: resources/icon.png
artifactName: Downbeat-${version}-${os}-${arch}.${ext}
publish: null

files:
  - bin
  - dist
  - resources
  - '!**/*.d.ts'
  - '!node_modules/better-sqlite3/{build,deps,src}'
  # A peer dependency of the npm package, so it would be left out.
  - from: node_modules/zod
    to: node_modules/zod
    filter: ['package.json', 'LICENSE', '**/*.js']

# Scripts are spawned from these files and the demo's repository is copied, neither of which works
# inside an archive.
asar: false
# better-sqlite3 ships N-API builds for every platform.
npmRebuild: false

linux:
  # The other targets download their tools. Ask for one with `npm run package -- --linux AppImage`.
  target: dir
  # `downbeat` is the command line's name.
  executableName: downbeat-app
  category: Development
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
