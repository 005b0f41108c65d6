- id: hardwon
  name: hardwon
  description: Runs the repository's admitted guards on the staged changes, or on all of the files that are named.
  entry: hardwon check --pre-commit --quiet
  language: python
  require_serial: true
  always_run: true
  verbose: true # Or a warning, which passes, would not be shown.
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
