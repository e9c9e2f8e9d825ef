# A change in one file can break a handler in another, so every hook reads the whole repository.
# Without `stages`, a hook would also run after a checkout or a merge.
- id: mcp-migrate
  name: mcp-migrate
  description: Report what breaks on the new MCP SDK or for 2026-07-28 clients
  entry: mcp-migrate check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: mcp-migrate-fix
  name: mcp-migrate --fix
  description: Apply the fixes that keep behaviour, and report what is left
  entry: mcp-migrate check --fix
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: mcp-migrate-pin-only
  name: mcp-migrate --pin-only
  description: Report a requirement that floats to a new SDK under old code
  entry: mcp-migrate check --pin-only
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

# The same hooks for an `mcp-migrate` that is already on the PATH, so that nothing is compiled.
- id: mcp-migrate-system
  name: mcp-migrate
  description: Report what breaks on the new MCP SDK or for 2026-07-28 clients
  entry: mcp-migrate check
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: mcp-migrate-fix-system
  name: mcp-migrate --fix
  description: Apply the fixes that keep behaviour, and report what is left
  entry: mcp-migrate check --fix
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: mcp-migrate-pin-only-system
  name: mcp-migrate --pin-only
  description: Report a requirement that floats to a new SDK under old code
  entry: mcp-migrate check --pin-only
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
