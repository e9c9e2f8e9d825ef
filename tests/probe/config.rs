//! `--config`: the servers of a client's configuration.

use serde_json::{Value, json};

use crate::common::{Run, Scratch};
use crate::run::{Probed, probe_with};
use crate::servers::{Listening, mock, received};

fn entry(faults: &str) -> Value {
    let words = mock(&format!("stdio {faults}"));
    json!({"command": words[0], "args": words[1..]})
}

fn configured(servers: Value) -> Scratch {
    Scratch::new([(".mcp.json", json!({"mcpServers": servers}).to_string())])
}

fn eras(probed: &Probed) -> Value {
    probed.each("servers").map(|server| (server["name"].as_str().unwrap(), server["era"].clone())).collect()
}

#[test]
fn every_enabled_server_is_probed_or_the_one_named() {
    let off = json!({"command": "./absent", "disabled": true});
    let folder = configured(json!({"new": entry(""), "old": entry("legacy-only"), "off": off}));
    let all = probe_with(&folder, &["--config", ".mcp.json"]);
    assert_eq!(eras(all.ends(1, &["legacy-only"])), json!({"new": "both", "old": "legacy"}));
    let one = probe_with(&folder, &["--config", ".mcp.json", "--server", "new"]);
    assert_eq!(eras(one.ends(0, &[])), json!({"new": "both"}));
    probe_with(&folder, &["--config", ".mcp.json", "--server", "x"]).ends(2, &[]).says("only new, old, off");
    probe_with(&folder, &["--config", ".mcp.json", "-H", "X-Key: 1"]).ends(2, &[]).says("name it with `--server`");
}

#[test]
fn a_bad_entry_does_not_hold_up_the_others() {
    let folder = configured(json!({"a": {}, "b": {"command": "${MCP_MIGRATE_UNSET}"}, "c": entry("")}));
    let probed = probe_with(&folder, &["--config", ".mcp.json"]);
    probed.ends(2, &[]).says("`a`: it needs either `command` or `url`").says("`MCP_MIGRATE_UNSET` is not set");
    assert_eq!(eras(&probed), json!({"c": "both"}));
}

#[test]
fn variables_headers_and_environment_reach_the_server_but_not_the_report() {
    let server = Listening::mock("oauth echo-refusal");
    let remote = json!({"type": "http", "url": server.url(), "headers": {"Authorization": "Bearer ${WORD}"}});
    let mut local = entry("dies");
    local["env"] = json!({"MOCK_TOKEN": "${env:WORD}"});
    let folder = configured(json!({"remote": remote, "local": local}));
    let mut command = folder.command(&["probe", "--config", ".mcp.json", "--output-format", "json"]);
    let probed = Probed::of(Run::of(command.env("WORD", "open-sesame")));
    probed.says("cannot serve [redacted]").says("['[hidden]'] and [redacted]");
    assert!(!probed.run.stdout.contains("open-sesame"));
}

#[test]
fn an_editor_starts_a_server_in_its_workspace_with_its_env_file() {
    let mut server = entry("dies");
    server["envFile"] = "${workspaceFolder}/local.env".into();
    let configuration = json!({"servers": {"a": server, "b": entry("")}}).to_string();
    let settings = "\u{feff}# Ours.\r\nGREETING=good day\r\nMOCK_TOKEN='open-sesame'\r\n".to_owned();
    let folder = Scratch::new([(".vscode/mcp.json", configuration), ("local.env", settings)]);
    probe_with(&folder, &["--config", ".vscode/mcp.json"]).ends(2, &["server-exit"]).says("] and [redacted]");
    assert!(!received(&folder).is_empty());
}

#[test]
fn a_configuration_is_read_as_editors_save_it() {
    let plain = format!("{:#}", json!({"servers": {"a": entry("")}}));
    let utf_16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let commented = format!("// Ours.\n{}", plain.replace("]\n", "],\n")).into_bytes();
    for content in [format!("\u{feff}{plain}").replace('\n', "\r\n").into_bytes(), utf_16, commented] {
        probe_with(&Scratch::new([("mcp.json", content)]), &["--config", "mcp.json"]).ends(0, &[]).speaks("both");
    }
}
