//! Each check, against a server that breaks just that requirement.

use std::fs;

use rayon::prelude::*;

use crate::common::{Scratch, repository};
use crate::run::{probe, probe_in, probe_with};
use crate::servers::{Listening, mock, received, scratch};

pub const CALLS: &str = r#"[
    {"name": "stock", "arguments": {"branch": "Zürich"}},
    {"name": "ask", "answers": [{"action": "accept", "content": {"sure": true}}]},
    {"name": "clock"}
]"#;

/// The mock's arguments, the one rule that fires, and words of its finding.
type Case = (&'static str, &'static str, &'static str);

const BROKEN_MUSTS: &[Case] = &[
    ("stdio legacy-only", "legacy-only", "needs `initialize`"),
    ("http legacy-only", "legacy-only", "needs `initialize`"),
    ("stdio legacy-only exits-on-discover", "legacy-only", "expected initialize"),
    ("stdio legacy-only ignores-discover", "legacy-only", "(no answer)"),
    ("stdio legacy-only modern-only", "invalid-discover", "speaks neither era"),
    ("http no-discover", "invalid-discover", "gets 404 with error -32601"),
    ("stdio no-versions", "invalid-discover", "does not list 2026-07-28"),
    ("stdio no-capabilities", "invalid-discover", "no `capabilities`"),
    ("stdio no-result-type", "invalid-result-type", "no `resultType` (server/discover, tools/list"),
    ("http odd-result-type", "invalid-result-type", "is \"partial\""),
    ("stdio uncached-server/discover", "invalid-cache-hints", "no `ttlMs` and no `cacheScope` (server/discover)"),
    ("stdio uncached-tools/list", "invalid-cache-hints", "(tools/list)"),
    ("stdio uncached-prompts/list", "invalid-cache-hints", "(prompts/list)"),
    ("stdio uncached-resources/list", "invalid-cache-hints", "(resources/list)"),
    ("stdio uncached-resources/templates/list", "invalid-cache-hints", "(resources/templates/list)"),
    ("http uncached-resources/read", "invalid-cache-hints", "(resources/read)"),
    ("stdio negative-ttl", "invalid-cache-hints", "a `ttlMs` of -1"),
    ("stdio odd-scope", "invalid-cache-hints", "a `cacheScope` of \"shared\""),
    ("stdio scope-per-page", "invalid-cache-hints", "pages of `tools/list` differ"),
    ("stdio no-prompt-list", "broken-list", "though the server declares `prompts`"),
    ("stdio no-schema", "broken-list", "`ask` has no `inputSchema`"),
    ("stdio forgets-cursor", "broken-pagination", "a cursor that it gave out"),
    ("stdio number-header", "invalid-header-parameter", "drop the tool `stock`"),
    ("stdio untyped-header", "invalid-header-parameter", "whose `type` is"),
    ("stdio nameless", "invalid-result", "in `resources/0`, \"name\" is a required property"),
    ("stdio bare-content", "invalid-result", "`content` is not of type \"array\""),
    ("stdio odd-state", "invalid-result", "`requestState` is not of type \"string\""),
    ("stdio output-schema unstructured", "invalid-structured-content", "returns no `structuredContent`"),
    ("stdio output-schema other-output", "invalid-structured-content", "\"total\" is a required property"),
    ("http only-tools any-Mcp-Name", "unchecked-header", "`Mcp-Name` contradicts"),
    ("stdio tool-per-process", "unstable-list", "comes and goes"),
    ("http tool-per-request", "unstable-list", "comes and goes"),
    ("stdio needs-discover", "session-required", "`tools/list` needs a session or an earlier request"),
    ("http needs-session", "session-required", "missing session id"),
    ("stdio optional-protocolVersion", "unchecked-meta", "protocolVersion` in its `_meta` gets a result"),
    ("http optional-clientCapabilities", "unchecked-meta", "gets 200 with a result, not 400 with error -32602"),
    ("stdio any-version", "unchecked-version", "not error -32022"),
    ("http bare-version-error", "unchecked-version", "without `data.supported`"),
    ("stdio odd-unknown-method", "unknown-method", "gets error -32603"),
    ("http always-200", "unknown-method", "not 404 with error -32601"),
    ("stdio empty-contents", "missing-resource", "empty `contents`"),
    ("stdio odd-not-found", "missing-resource", "gets error -32603"),
    ("stdio old-not-found", "reserved-error-code", "-32002"),
    ("stdio server-request", "server-request", "`roots/list`"),
    ("http sse server-request", "server-request", "`roots/list`"),
    ("stdio log long-log", "unrequested-log", r#""method":"notifications/message","params":"…""#),
    ("http sse log", "unrequested-log", "not asked for"),
    ("http optional-Mcp-Method", "unchecked-header", "without `Mcp-Method`"),
    ("http any-Mcp-Method", "unchecked-header", "`Mcp-Method` contradicts"),
    ("http optional-Mcp-Name", "unchecked-header", "without `Mcp-Name`"),
    ("http any-Mcp-Name", "unchecked-header", "`Mcp-Name` contradicts"),
    ("http any-MCP-Protocol-Version", "unchecked-header", "`MCP-Protocol-Version` contradicts"),
    ("http modern-only optional-MCP-Protocol-Version", "unchecked-header", "without `MCP-Protocol-Version`"),
    ("http optional-Mcp-Param-Branch", "unchecked-header", "without `Mcp-Param-Branch`"),
    ("http no-decoding", "undecoded-header", "Base64"),
    ("http drops-name", "dropped-header", "over `Mcp-Name`: a proxy or gateway"),
    ("http other-host", "refused-host", "proxy_set_header Host"),
    ("http no-ack", "broken-subscription", "is not the acknowledgement"),
    ("stdio no-subscription-id", "broken-subscription", "lacks the request's id"),
    ("stdio grants-more", "broken-subscription", "grants `promptsListChanged`"),
    ("stdio no-question", "invalid-input-request", "neither `inputRequests` nor `requestState`"),
    ("stdio odd-question", "invalid-input-request", "no client can give"),
    ("stdio asks-for-ever", "invalid-input-request", "after 20 rounds"),
    ("stdio no-jsonrpc", "malformed-message", "lacks `\"jsonrpc\""),
    ("stdio wrong-id", "malformed-message", "not that of the request"),
    ("http untyped", "malformed-message", "neither `application/json`"),
    ("stdio banner", "stdout-noise", "before its first message"),
    ("stdio print", "stdout-noise", "listing the tools"),
    ("stdio print-unended", "stdout-noise", "listing..."),
    ("stdio farewell", "stdout-noise", "1 line of other output to stdout, as it exits"),
];

const BROKEN_SHOULDS: &[Case] = &[
    ("stdio anonymous", "anonymous-server", "which server this is"),
    ("stdio shuffle", "unstable-tool-order", "different order"),
    ("stdio duplicate-tool", "broken-list", "`ask` twice"),
    ("stdio any-cursor", "broken-pagination", "an invalid cursor"),
    ("stdio ping", "retired-method", "(ping)"),
    ("stdio no-listen", "broken-subscription", "declares `tools.listChanged`"),
    ("stdio escapes", "terminal-escape", "Harmless."),
    ("http any-origin", "unchecked-origin", "not 403"),
    ("stdio modern-only curt-refusal", "unexplained-refusal", "without naming a supported version"),
    ("http modern-only mints-session", "session-leftover", "sends `Mcp-Session-Id`"),
    ("http modern-only serves-get", "session-leftover", "(GET, DELETE)"),
];

fn hold(cases: &[Case], code: i32) {
    let fails = |&&(server, rule, words): &&Case| {
        std::panic::catch_unwind(|| {
            // Only these faults need a tool to run.
            let needs_calls = ["invalid-input-request", "invalid-result", "invalid-structured-content"].contains(&rule)
                || ["Mcp-Param", "only-tools"].iter().any(|fault| server.contains(fault));
            let options: &[_] = if needs_calls { &["--calls", "calls.json"] } else { &[] };
            probe_in(&with_calls(), options, mock(server)).ends(code, &[rule]).says(words);
        })
        .is_err()
    };
    let failed: Vec<_> = cases.par_iter().filter(fails).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

pub fn with_calls() -> Scratch {
    Scratch::new([("calls.json", CALLS)])
}

#[test]
fn a_broken_must_is_an_error() {
    hold(BROKEN_MUSTS, 1);
}

#[test]
fn a_broken_should_is_a_warning() {
    hold(BROKEN_SHOULDS, 0);
}

#[test]
fn a_correct_server_gets_no_finding() {
    for (server, era) in [
        ("stdio", "both"),
        ("stdio modern-only", "2026-07-28"),
        ("stdio stderr-flood", "both"),
        ("stdio output-schema", "both"),
        ("http", "both"),
        ("http only-tools", "both"),
        ("http sse", "both"),
        ("http modern-only", "2026-07-28"),
        // What is left of sessions is right in a server that has old clients too.
        ("http mints-session serves-get optional-MCP-Protocol-Version", "both"),
    ] {
        probe_in(&with_calls(), &["--calls", "calls.json"], mock(server)).ends(0, &[]).speaks(era);
    }
}

#[test]
fn a_slow_start_is_not_taken_for_a_legacy_server() {
    probe(&[], mock("stdio slow-start")).ends(0, &[]).speaks("both");
}

#[test]
fn every_rule_has_a_server_that_breaks_it() {
    let tests = crate::common::files_in(&repository().join("tests/probe")).into_values().flatten().collect();
    let tests = String::from_utf8(tests).unwrap();
    for page in fs::read_dir(repository().join("rules/probe")).unwrap() {
        let rule = page.unwrap().path().file_stem().unwrap().to_owned();
        assert!(tests.contains(&format!("{rule:?}")), "no test expects {rule:?}");
    }
}

#[test]
fn no_tool_runs_unless_it_is_listed() {
    let server = Listening::mock("");
    for options in [&[][..], &["--record", "before.json"], &["--compare", "before.json"]] {
        probe_with(&server.folder, &[options, &[&server.url()]].concat()).ends(0, &[]);
    }
    let count = |method| received(&server.folder).iter().filter(|entry| entry["body"]["method"] == method).count();
    assert!(count("tools/list") > 0 && count("tools/call") == 0);
}

/// As a stateless server on the Python SDK 1.9.0 does.
#[test]
fn a_server_that_an_unknown_method_would_bring_down_is_sent_none() {
    let server = Listening::mock("legacy-only stateless ping old-handshake fragile");
    probe_with(&server.folder, &[&server.url()]).ends(1, &["legacy-only"]).says("`server/discover` was not sent");
    probe_with(&server.folder, &["--record", "before.json", &server.url()]).ends(0, &[]);
    // Neither sign is enough alone.
    probe(&[], mock("http ping old-handshake")).ends(0, &["retired-method"]).speaks("both");
    probe(&[], mock("http ping no-result-type")).ends(1, &["invalid-result-type", "retired-method"]).speaks("both");
}

#[test]
fn a_listed_call_runs_once_with_its_answers() {
    let folder = with_calls();
    probe_in(&folder, &["--calls", "calls.json"], mock("stdio")).ends(0, &[]);
    let calls: Vec<_> = received(&folder).into_iter().filter(|entry| entry["body"]["method"] == "tools/call").collect();
    let parameters = |index: usize| &calls[index]["body"]["params"];
    assert_eq!(Vec::from_iter((0..calls.len()).map(|at| &parameters(at)["name"])), ["stock", "ask", "ask", "clock"]);
    assert_eq!(parameters(2)["requestState"], "asked");
    assert_eq!(parameters(2)["inputResponses"]["sure"]["content"]["sure"], true);
}

#[test]
fn a_legacy_server_gets_the_calls_too_and_its_operator_gets_advice() {
    probe_in(&with_calls(), &["--calls", "calls.json"], mock("http legacy-only mints-session"))
        .ends(1, &["legacy-only"])
        .says("Made 3 calls as a 2025-11-25 client")
        .says("with several replicas")
        .says("upgrade it to a release");
}

#[test]
fn a_header_that_could_not_be_checked_is_named() {
    probe(&[], mock("http only-tools any-Mcp-Name")).ends(0, &[]).says("`Mcp-Name` was not checked");
}

#[test]
fn a_finding_shows_the_request_and_the_answer() {
    let server = Listening::mock("optional-Mcp-Method");
    let run = scratch().run(&["probe", &server.url()]);
    let lines = run.stdout.lines().filter(|line| !line.contains("BaseHTTP")).map(str::trim_end);
    let output = Vec::from_iter(lines).join("\n").replace(&server.url(), "URL");
    insta::assert_snapshot!(output);
}
