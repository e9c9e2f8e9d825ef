#!/usr/bin/env bash
# Installs the command from the checkout, a wheel and a clone, and runs it outside the checkout.
set -euo pipefail

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tools=$checkout/target/install-tools
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --no-compile 'maturin>=1.9,<2' 'pre-commit>=4,<5'

# All three builds use the dev profile, and start from the dependencies that the tests compiled.
export CARGO_TARGET_DIR=$scratch/target
mkdir -p "$CARGO_TARGET_DIR/debug" "$scratch/bin"
if [ -d target/debug ]; then
  cp -a target/debug/{.fingerprint,build,deps} "$CARGO_TARGET_DIR/debug"
fi
# pre-commit has no option for the profile.
cat > "$scratch/bin/cargo" << END
#!/bin/sh
[ "\$1" = install ] && set -- "\$@" --debug
exec "$(command -v cargo)" "\$@"
END
chmod +x "$scratch/bin/cargo"
PATH=$scratch/bin:$PATH

write_server() {
  mkdir -p "$1"
  printf 'from mcp.server.fastmcp import FastMCP\n\nserver = FastMCP("tides")\n' > "$1/server.py"
  printf '%s\n' 'mcp>=1.2' "${@:2}" > "$1/requirements.txt"
}

expect() {
  grep --quiet --extended-regexp -- "$1" "$2" || { echo "no '$1' in:" >&2; cat "$2" >&2; exit 1; }
}

expect_works() (
  echo "running from $1"
  write_server "$1/project"
  cd "$1/project"
  ../bin/mcp-migrate check --fix > ../output
  expect '^mcp>=2' requirements.txt
  ../bin/mcp-migrate rule stale-lock > ../output
  expect 'lock file' ../output
)

cargo install --locked --path . --root "$scratch/path"
expect_works "$scratch/path"

"$tools/bin/maturin" build --locked --out "$scratch/dist"
python3 -m venv "$scratch/wheel"
"$scratch/wheel/bin/pip" install --quiet --no-index --find-links "$scratch/dist" mcp-migrate-rs
expect_works "$scratch/wheel"

# pre-commit builds from a clone, as `cargo install --git` does. Cargo would take the last build for that one.
cargo clean --quiet --package mcp-migrate

# Each try-repo builds anew, so one run serves all the hooks. No server's file is staged.
write_server "$scratch/hooks/free"
write_server "$scratch/hooks/held" 'pydantic<2'
cd "$scratch/hooks"
git init --quiet
git add .
git -c user.name=test -c user.email=test@example.test commit --quiet --message 'Add two servers'
touch notes.txt
git add notes.txt
try_hooks() {
  PATH=$scratch/path/bin:$PATH PRE_COMMIT_HOME=$scratch/store "$tools/bin/pre-commit" try-repo "$checkout" "$@"
}
try_hooks --hook-stage post-checkout --from-ref HEAD --to-ref HEAD --checkout-type 1
expect '^mcp>=1.2$' free/requirements.txt
try_hooks > ../output || true
for hook in mcp-migrate{,-fix,-pin-only}{,-system}; do
  expect "^- hook id: $hook\$" ../output
  sed -n "/^- hook id: $hook\$/,/\.\.\.Failed\$/p" ../output > "../$hook"
done
expect 'free/requirements.txt' ../mcp-migrate
expect 'files were modified' ../mcp-migrate-fix
expect '^mcp>=2' free/requirements.txt
expect 'unbounded-requirement' ../mcp-migrate-pin-only
expect '^mcp>=1.2$' held/requirements.txt
for hook in mcp-migrate{,-fix,-pin-only}-system; do
  expect 'held/requirements.txt' "../$hook"
done
echo "the hooks ran under pre-commit"
