name: hardwon check
description: Runs a repository's admitted guards on what a pull request or a push adds, and annotates the lines.
inputs:
  base:
    description: The commit to compare with. Check out with `fetch-depth` 0, so that it is there.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fail-on:
    description: The weakest mode that fails the job, `warn` or `block`.
    default: block
  trust:
    description: Set to `true` to run `test` guards, which run the repository's own code.
    default: "false"
  python:
    description: A Python of version 3.11 or later.
    default: python3
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/hardwon"
        "$RUNNER_TEMP/hardwon/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        TRUST: ${{ inputs.trust }}
      run: |
        # The first push of a branch has no commit before it.
        if [ -z "${BASE//0/}" ]; then BASE="HEAD~1"; fi
        options=(--base="$BASE" --format github --fail-on "$FAIL_ON")
        if [ "$TRUST" = true ]; then options+=(--trust); fi
        "$RUNNER_TEMP/hardwon/bin/hardwon" check "${options[@]}"
