- id: hardwon
  name: hardwon
  description: Runs the repository's admitted guards on the staged changes.
  entry: hardwon check --staged --fail-on block --quiet
  language: python
  pass_filenames: false
  always_run: true
  verbose: true # Or a warning, which passes, would not be shown.
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
