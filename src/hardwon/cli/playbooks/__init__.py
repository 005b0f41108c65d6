"""`hardwon playbook`, `profile` and `trust`."""
