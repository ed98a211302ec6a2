version: "2"

run:
  build-tags: [disable_grpc_modules]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data flows one way: reference, artifacts, records, conditions, report, view.
    depguard:
      rules:
        report:
          files: ["**/analyzer/report/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        analyzer:
          files: ["**/analyzer/*.go", "**/analyzer/**/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/leadline-ci/leadline/analyzer]
          deny:
            - {pkg: github.com/leadline-ci/leadline, desc: the analysis does not know its callers}
            - {pkg: net/http, desc: the analysis knows no network}
            - {pkg: cloud.google.com, desc: the analysis knows no network}
            - {pkg: database/sql, desc: the analysis knows no database}
        ranking:
          files: ["**/analyzer/internal/rank/*.go", "**/analyzer/internal/classify/*.go", "**/analyzer/internal/candidate/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/leadline-ci/leadline/analyzer/internal/format, desc: a candidate is plain data and knows no format}
            - {pkg: github.com/leadline-ci/leadline/analyzer/internal/fold, desc: a candidate is plain data and knows no log}
            - {pkg: github.com/leadline-ci/leadline/analyzer/internal/gather, desc: gathering comes first and chooses nothing}
        report-only:
          files: ["**/lenses/*.go", "**/lenses/**/*.go", "**/fetch/*.go", "**/analyzer/history/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/leadline-ci/leadline/analyzer/report
            - github.com/leadline-ci/leadline/lenses
          deny:
            - {pkg: github.com/leadline-ci/leadline, desc: of this module only analyzer/report may be imported here}
        github:
          files: ["**/github/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/leadline-ci/leadline/internal, desc: the service calls this package and not the reverse}
            - {pkg: github.com/leadline-ci/leadline/fetch, desc: a comment is made from reports alone}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/leadline-ci/leadline]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
