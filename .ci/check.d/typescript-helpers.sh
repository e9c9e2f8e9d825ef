# shellcheck shell=bash
# The TypeScript that fixes add must pass a strict compiler, a linter and Prettier, against the real SDK.
work=target/typescript-helpers
mkdir -p "$work"
rm -f "$work"/*.ts
cp rules/typescript/helpers/*.ts "$work"
cd "$work"
echo '{"type": "module"}' > package.json
npm install --ignore-scripts --no-audit --no-fund --loglevel=error \
  @modelcontextprotocol/server@2.6.0 @types/node@20 oxlint@1.16.0 prettier@3.6.2 typescript@5.9.3 zod@3.25.76 zod-to-json-schema@3
npx tsc --noEmit --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess --noUnusedLocals --noImplicitReturns \
  --verbatimModuleSyntax --skipLibCheck --module node16 --target es2022 ./*.ts
npx oxlint --deny-warnings --deny typescript/no-explicit-any --deny typescript/ban-ts-comment ./*.ts
npx prettier --check ./*.ts
