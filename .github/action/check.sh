#!/usr/bin/env bash
# The action's step that runs `check`. Its inputs come as variables and are only split, so none is ever run or expanded.
set -u -o noglob

# shellcheck disable=SC2206
IFS=$' \t\r\n' arguments=($INPUT_ARGS --)
# shellcheck disable=SC2206
IFS=$'\r\n' arguments+=($INPUT_PATHS)

mcp-migrate check --output-format github "${arguments[@]}"
status=$?
if [ "$INPUT_SUMMARY" = true ]; then
  mcp-migrate check --output-format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY"
fi
exit "$status"
