name: mcp-migrate
description: Report what breaks in an MCP server on the new SDK or for 2026-07-28 clients
branding:
  icon: fast-forward
  color: blue

inputs:
  paths:
    description: Files or folders to check, one a line
    default: .
  args:
    description: More options for `mcp-migrate check`, parted by whitespace; no shell reads them
    default: ""
  verify:
    description: Whether to also run `mcp-migrate verify`, which runs the project's code, against a pull request's base
    default: "false"
  verify-args:
    description: More options for `mcp-migrate verify`, parted by whitespace; no shell reads them
    default: ""
  tests:
    description: A shell command that `mcp-migrate verify` runs in both versions
    default: ""
  summary:
    description: Whether to add the migration plan, and the result of `verify`, to the job's summary
    default: "true"

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.toml Cargo.lock build.rs src rules -type f | sort | xargs git hash-object | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    # Saved in a step of its own, because a job that has findings fails and would save nothing.
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/mcp-migrate
        key: mcp-migrate-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/mcp-migrate"

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/mcp-migrate
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Add to PATH
      shell: bash
      run: echo "$RUNNER_TEMP/mcp-migrate/bin" >> "$GITHUB_PATH"

    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SUMMARY: ${{ inputs.summary }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"

    - name: Verify
      # Also after a check that found errors, since the comparison shows what they do.
      if: ${{ !cancelled() && inputs.verify == 'true' && steps.check.outcome != 'skipped' }}
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_VERIFY_ARGS: ${{ inputs.verify-args }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/verify.sh"
