name: hardwon check
description: Runs a repository's admitted guards on what a pull request or a push adds, and annotates the lines.
inputs:
  base:
    description: >-
      The commit to compare with. Check out with `fetch-depth` 0, so that it is there. A new or force-pushed
      branch is compared with the default branch.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fail-on:
    description: The weakest mode that fails the job, `warn` or `block`.
    default: block
  trust:
    description: Set to `true` to run `test` guards, which run the repository's own code.
    default: "false"
  python:
    description: A Python of version 3.11 or later. By default `python3`, or on Windows `python`.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        if [ "$RUNNER_OS" = Windows ]; then usual=python programs=Scripts; else usual=python3 programs=bin; fi
        "${PYTHON:-$usual}" -I -m venv "$RUNNER_TEMP/hardwon"
        "$RUNNER_TEMP/hardwon/$programs/python" -I -m pip install --quiet --prefer-binary "$GITHUB_ACTION_PATH"
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        TRUST: ${{ inputs.trust }}
        FORCED: ${{ github.event.forced && inputs.base == github.event.before }}
        FIRST_PUSHED: ${{ github.event.commits[0].id }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        has() { git rev-parse --quiet --verify "$1^{commit}" >/dev/null; }
        related() { git merge-base "$1" HEAD >/dev/null 2>&1; }
        is_lost() { [[ "$1" =~ ^[0-9a-f]{40,64}$ ]] && ! has "$1"; }
        default_branch() {
          for name in "$DEFAULT_BRANCH" main master; do
            if [ -n "$name" ] && has "origin/$name"; then echo "$name"; return; fi
          done
        }

        changes="--base=$BASE"
        # A new branch has no commit before it, and a force push has left that commit behind.
        if [ -z "${BASE//0/}" ] || is_lost "$BASE" || [ "$FORCED" = true ]; then
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
            git fetch --quiet --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
          fi
          default=$(default_branch)
          branch=${GITHUB_REF_NAME:-$(git branch --show-current)}
          if [ "$branch" != "$default" ] && related "origin/$default"; then
            changes="--base=origin/$default"
          elif [ -z "$BASE" ] && has HEAD~1; then # Not a push: a run by hand or by the clock.
            changes="--base=HEAD~1"
          else
            if [ -n "${BASE//0/}" ] && is_lost "$BASE"; then git fetch --quiet origin "$BASE" || true; fi
            if related "$BASE"; then
              changes="--base=$BASE"
            elif [ -n "$FIRST_PUSHED" ] && related "$FIRST_PUSHED~1"; then
              changes="--base=$FIRST_PUSHED~1"
            else # All of the history is new.
              changes="--all"
            fi
          fi
        fi
        options=("$changes" --format github --fail-on "$FAIL_ON")
        if [ "$TRUST" = true ]; then options+=(--trust); fi
        if [ "$RUNNER_OS" = Windows ]; then programs=Scripts; else programs=bin; fi
        "$RUNNER_TEMP/hardwon/$programs/hardwon" check "${options[@]}"
