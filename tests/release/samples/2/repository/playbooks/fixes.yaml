format: 1
description: Small fixes.
labels: []
skills: {}
steering:
- Keep it small.
workflow:
  name: mend
  agent: claude-code
  template: |-
    Resolve issue #{number} in this repository. Keep the change small, test it, and end by saying what you changed.

    {steering}

    {issue}
attempt: second
author: Test <test@example.org>
created: '2026-12-31T05:56:34.922Z'
