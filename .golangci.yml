version: "2"

run:
  timeout: 10m
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      # Exact floats are often the point, and a failed error check need not end a test.
      disable: [float-compare, require-error]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo is designed to be dot-imported, so that a generator reads as assembly.
      - {path: internal/cpu/kernel/gen/, text: dot-imports, linters: [revive]}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [docmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
