#!/usr/bin/env bash
# The action's step that runs `verify`. Its inputs come as variables, and only `tests` is ever run as a command.
set -u -o noglob

options=(--output-format github)
if [ "$INPUT_SUMMARY" = true ]; then
  options=(--output-format markdown)
fi
if [ -n "$INPUT_TESTS" ]; then
  options+=("--tests=$INPUT_TESTS")
fi
if [ -n "$BASE_COMMIT" ]; then
  # A checkout has only one commit by default.
  git cat-file -e "$BASE_COMMIT" 2> /dev/null || git fetch --quiet --depth=1 origin "$BASE_COMMIT" || exit 2
  options+=("--before=$BASE_COMMIT")
fi
# shellcheck disable=SC2206
IFS=$' \t\r\n' options+=($INPUT_VERIFY_ARGS)
# shellcheck disable=SC2206
IFS=$'\r\n' paths=($INPUT_PATHS)

worst=0
for path in "${paths[@]}"; do
  [[ $path == -* ]] && path=./$path
  report=$(mcp-migrate verify "$path" "${options[@]}")
  status=$?
  ((status > worst)) && worst=$status
  printf '%s\n' "$report"
  if [ "$INPUT_SUMMARY" = true ]; then
    printf '\n%s\n' "$report" >> "$GITHUB_STEP_SUMMARY"
  fi
done
exit "$worst"
