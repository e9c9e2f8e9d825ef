//! Input that is huge, deep or circular, under a cap on memory and on CPU time.

use std::process::Command;

use super::*;

const MEGABYTE: usize = 1 << 20;

/// The caps are far above what is needed, so only a runaway meets them.
fn capped(project: &Scratch, flags: &[&str]) -> Run {
    capped_at(2048, project, flags)
}

fn capped_at(megabytes: usize, project: &Scratch, flags: &[&str]) -> Run {
    let script = format!(r#"ulimit -v {} && ulimit -t 60 && exec "$@""#, megabytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "sh", common::BINARY, "check"]).args(flags);
    Run::of(shell.current_dir(project.path()).env("RAYON_NUM_THREADS", "2"))
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = old_project();
    std::fs::File::create(project.path().join("huge.py")).unwrap().set_len(8 << 30).unwrap();
    capped(&project, &["--fix"]).exits(2).complains("huge.py: larger than the limit of 16 MiB");
    assert_eq!(project.read("requirements.txt"), OLD_PIN);
    capped(&project, &["--fix", "--exclude", "huge.py"]).exits(0);
}

#[test]
fn too_little_address_space_is_explained() {
    capped_at(100, &old_project(), &[]).exits(2).complains("cannot start threads");
}

#[test]
fn a_finding_on_a_megabyte_line_is_shown_in_a_window() {
    let filler = "潮".repeat(MEGABYTE / 6);
    let package = format!(r#"{{"a": "{filler}", {}, "b": "{filler}"}}"#, &OLD_PACKAGE[1..OLD_PACKAGE.len() - 1]);
    let project = Scratch::new([("package.json", package)]);
    for format in ["full", "concise", "json", "sarif", "github", "markdown"] {
        assert!(capped(&project, &["--output-format", format]).exits(1).stdout.len() < 10_000, "{format}");
    }
    capped(&project, &["--write-baseline", "baseline.json"]).exits(0);
    assert!(project.read("baseline.json").len() < 1000);
}

#[test]
fn deeply_nested_settings_and_baselines_are_refused() {
    let nest = "[".repeat(MEGABYTE);
    let project = Scratch::new([("package.json", OLD_PACKAGE), ("baseline.json", &nest)]);
    capped(&project, &["--baseline", "baseline.json"]).exits(2).complains("baseline.json: not a baseline");
    project.write("mcp-migrate.toml", format!("select = {nest}"));
    capped(&project, &[]).exits(2).complains("mcp-migrate.toml:1:");
}

#[test]
fn a_comment_in_deeply_nested_or_very_long_source_is_read_or_refused() {
    for text in ["(".repeat(MEGABYTE), "-".repeat(MEGABYTE), "a.".repeat(MEGABYTE / 2), "1+".repeat(MEGABYTE / 2)] {
        let project = old_project();
        project.write("data.py", format!("x = {text}1  # mcp-migrate: ignore[old-sdk]\n"));
        let run = capped(&project, &["--output-format", "concise"]);
        assert!(matches!(run.code, 1 | 2), "{}: {}", &text[..2], run.stderr);
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let deep = 30_000;
    for code in [
        format!("x = {}1{}", "(".repeat(deep), ")".repeat(deep)),
        format!("x = {}1", "-".repeat(deep)),
        format!("x = {}1", "lambda: ".repeat(deep)),
        format!("x = a{}", ".b()".repeat(deep)),
        format!("x = 1{}", " + 1".repeat(deep)),
    ] {
        let project = old_project();
        project.write("server.py", format!("{SERVER}{code}\n"));
        capped(&project, &["--fix"]).exits(2).complains("error: server.py:").complains("limit");
    }
}

#[test]
fn nesting_that_python_itself_takes_is_fixed() {
    let project = old_project();
    let code = format!("x = {}1{}\ny = 1{}\n", "[".repeat(190), "]".repeat(190), " + 1".repeat(400));
    project.write("server.py", format!("{SERVER}{code}"));
    capped(&project, &["--fix"]).exits(0);
}

#[test]
fn a_one_line_megabyte_server_is_fixed() {
    let project = old_project();
    let data = format!("; data = [{}]", "'abcdefghijklm', ".repeat(MEGABYTE / 17));
    project.write("server.py", format!("from mcp.server.fastmcp import FastMCP; server = FastMCP('tides'){data}"));
    assert!(capped(&project, &[]).exits(1).stdout.len() < 20_000);
    capped(&project, &["--fix"]).exits(0);
    let fixed = project.read("server.py");
    assert!(fixed.contains("MCPServer") && fixed.contains(&data));
}

#[test]
fn cycles_of_imports_names_calls_and_classes_end() {
    let tool = "\n@server.tool()\ndef tide() -> str:\n    return ping()\n";
    let project = Scratch::new([
        ("requirements.txt", "-r requirements.txt\nmcp<2\n"),
        ("server.py", &format!("from a import *\nfrom a import name, ping\n{SERVER}{tool}")),
        ("a.py", "from b import *\nfrom b import name, pong, B\nclass A(B): ...\ndef ping():\n    return pong()\n"),
        (
            "b.py",
            "from server import *\nfrom a import name, ping, A\nclass B(A): ...\ndef pong():\n    return ping()\n",
        ),
        ("c.py", "import mcp\nfrom c import *\nx = y\ny = x.y\nx.isError\nclass C(C): ...\nC().get_context()\n"),
    ]);
    capped(&project, &["--fix"]).exits(0);
    assert!(project.read("server.py").contains("MCPServer"));
}

#[test]
fn rust_nested_past_the_limit_is_refused_and_within_it_is_fixed() {
    let nested = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("{", "}"), ("!", ""), ("|| ", ""), ("vec![", "]"), ("1 + ", "")] {
        let project = |depth| {
            let code = format!("use rmcp::ServerHandler;\nfn f() {{ {} }}\n", nested(open, close, depth));
            Scratch::new([("Cargo.toml", OLD_CRATE), ("src/main.rs", &code)])
        };
        capped(&project(200), &["--fix"]).exits(0);
        capped(&project(30_000), &["--fix"]).exits(2).complains("error: src/main.rs:2:");
    }
}
