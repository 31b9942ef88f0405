version: 2
project_name: unsample
before:
  hooks:
    - ".ci/release {{ if not .IsSnapshot }}{{ .Version }}{{ end }}"
builds:
  - main: ./cmd/unsample
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/unsample/unsample/cmd/unsample/internal/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, CITATION.cff, LICENSE, NOTICES.txt, docs]
checksum:
  name_template: checksums.txt
  extra_files: [{glob: build/packages/*}]
release:
  extra_files: [{glob: build/packages/*}]
changelog:
  disable: true
