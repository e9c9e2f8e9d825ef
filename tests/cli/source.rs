//! Python and Rust source that is broken, new, oddly saved, or linked.

use super::*;

const TOOLS: &str = "from server import server\n\n\n@server.tool()\ndef tide(port: str) -> str:\n    return port\n";

#[test]
fn a_syntax_error_that_matters_is_exit_2_and_the_other_files_are_still_checked() {
    let project = old_project();
    project.write("tools.py", "import mcp\n\ndef tide(:\n");
    let before = project.files();
    let run = project.check_json(&["--fix"]);
    assert_eq!(run.exits(2).complains("error: tools.py:3:10: ").places("renamed-import"), ["server.py:1"]);
    assert_eq!(project.files(), before);
}

#[test]
fn a_broken_module_matters_if_the_server_imports_it() {
    for broken in [&b"def tide(:\n"[..], b"tide = '\xff'\n"] {
        let project = old_project();
        project.write("helpers.py", broken);
        project.check(&[]).exits(1);
        project.write("server.py", format!("import helpers\n{SERVER}"));
        project.check(&["--fix"]).exits(2).complains("error: helpers.py:1:");
    }
}

#[test]
fn a_broken_module_matters_if_it_imports_the_server() {
    let project = old_project();
    project.write("tools.py", format!("{TOOLS}def ebb(:\n"));
    project.check(&["--fix"]).exits(2).complains("error: tools.py:7:");
}

#[test]
fn a_broken_file_that_has_no_bearing_is_left_alone() {
    let project = old_project();
    project.write("legacy.py", "print 'python 2'\n");
    project.check(&["--fix"]).exits(0);
    assert_eq!(project.read("legacy.py"), "print 'python 2'\n");
    assert!(project.read("server.py").contains("MCPServer"));
}

#[test]
fn a_mention_of_mcp_does_not_make_broken_modules_matter() {
    let project = Scratch::new([
        ("main.py", &b"# Not an MCP server.\nimport broken, undecodable\n"[..]),
        ("broken.py", b"def tide(:\n"),
        ("undecodable.py", b"\xff"),
    ]);
    project.check(&[]).exits(0).says("No MCP code found.");
}

#[test]
fn python_3_14_is_read() {
    let newest = r#"
type Pair[T = int] = tuple[T, T]


def größe[T: (int, str), *Ts, **P](値: T) -> str:
    try:
        match 値:
            case [first, *_] if (found := first):
                return t"{found!r:>{10}}"
    except ValueError, TypeError:
        pass
    try:
        pass
    except* OSError:
        pass
    return f"{"nested" + f'{値}'}"
"#;
    let project = old_project();
    project.write("server.py", format!("{SERVER}{newest}"));
    project.check(&["--fix"]).exits(0);
    let fixed = project.read("server.py");
    assert!(fixed.contains("MCPServer") && fixed.ends_with(newest), "{fixed}");
}

#[test]
fn old_mac_line_ends_and_an_upper_case_name_are_read() {
    let project = Scratch::new([("SERVER.PY", SERVER.replace('\n', "\r").as_str()), ("Requirements.txt", OLD_PIN)]);
    project.check(&["--fix"]).exits(0);
    let fixed = project.read("SERVER.PY");
    assert!(fixed.contains("MCPServer") && !fixed.contains('\n'), "{fixed:?}");
}

#[test]
fn a_file_that_would_not_keep_its_bytes_is_not_fixed() {
    let project = old_project();
    // The second spelling of U+2252 in code page 932.
    project.write("server.py", [b"# coding: cp932\n# \x87\x90\n", SERVER.as_bytes()].concat());
    let before = project.files();
    project.check(&["--fix"]).exits(2).complains("server.py: writing it as Shift_JIS would change other bytes");
    assert_eq!(project.files(), before);
}

#[test]
fn a_lone_script_is_fixed_without_its_neighbours() {
    let project = Scratch::new([("one.py", SERVER), ("two.py", SERVER)]);
    project.check(&["one.py", "--fix"]).exits(0);
    assert!(project.read("one.py").contains("MCPServer"));
    assert_eq!(project.read("two.py"), SERVER);
}

#[test]
fn source_is_not_moved_without_its_requirement() {
    let project = old_project();
    let before = project.files();
    project.check(&["server.py", "--fix"]).exits(1).says("`requirements.txt` must change too");
    assert_eq!(project.files(), before);
}

#[test]
fn the_summary_and_the_plan_say_what_was_found() {
    let project = old_project();
    project.write("server.py", format!("{SERVER}\nif __name__ == \"__main__\":\n    server.run()\n"));
    project.write("tools.py", TOOLS);
    project.check(&[]).says("Project .: mcp>=1.9,<2, stdio, 1 tool\n");
    project.check(&["--output-format", "markdown"]).says("| `.` | `mcp>=1.9,<2` | stdio | 1 tool | none found |");
    project.check(&["--fix", "--quiet"]).exits(0);
    project.check(&[]).exits(0).says("All checks passed.");
}

#[test]
fn a_comment_keeps_a_statement_as_it_is() {
    let project = old_project();
    let kept = "from mcp.shared.exceptions import (  # mcp-migrate: ignore[python]\n    McpError,\n)\n";
    project.write("errors.py", kept);
    project.check(&["--fix"]).exits(0).says("1 ignored");
    assert_eq!(project.read("errors.py"), kept);
    project.write("errors.py", "import mcp  # mcp-migrate: ignore[renamed-import]\n");
    assert_eq!(project.check_json(&[]).places("unused-suppression"), ["errors.py:1"]);
}

#[test]
fn a_cause_in_another_file_is_drawn_there() {
    let project = old_project();
    project.write("store.py", "import sqlite3\n\ndatabase = sqlite3.connect(\"tides.db\")\n");
    let tools = TOOLS.replace("return port", "return database.execute(port).fetchone()");
    project.write("tools.py", format!("from store import database\n{tools}"));
    let output = project.check(&["--verbose"]).exits(1).stdout.clone();
    let is_in_both = |drawing: &str| drawing.contains("─[tools.py:") && drawing.contains("─[store.py:3:");
    assert!(output.split("error[").any(is_in_both), "{output}");
}

#[test]
fn a_file_with_the_name_of_the_support_module_is_never_overwritten() {
    let with_internals = || {
        let project = old_project();
        let server = "from mcp.server.lowlevel import Server\n\nprint(Server(\"tides\").request_handlers)\n";
        project.write("server.py", server);
        project
    };
    let project = with_internals();
    let before = project.files();
    project.check(&["--fix"]).exits(0);
    let added = project.files().into_keys().find(|path| !before.contains_key(path)).expect("a support module");
    for gitignore in ["", added.to_str().unwrap()] {
        let project = with_internals();
        project.write(&added, "mine = 1\n");
        project.write(".gitignore", gitignore);
        let run = project.check(&["--fix"]);
        assert_eq!(project.files()[&added], b"mine = 1\n", "{run:#?}");
    }
}

#[test]
fn rust_2024_is_read_and_a_syntax_error_is_exit_2() {
    let newest = r#"use rmcp::ServerHandler;

unsafe extern "C" {
    pub safe fn tide() -> i32;
}

#[unsafe(no_mangle)]
fn größe<T>(値: Option<T>) -> impl Sized + use<T> {
    let r#gen = async || c"ebb";
    if let Some(first) = &値 && let pointer = &raw const first {}
    const { 1 }
}
"#;
    let project = Scratch::new([("Cargo.toml", OLD_CRATE), ("src/main.rs", &format!("{newest}fn ebb( {{\n"))]);
    project.check(&["--fix"]).exits(2).complains("error: src/main.rs:13:");
    assert_eq!(project.read("Cargo.toml"), OLD_CRATE);
    project.write("src/main.rs", newest);
    project.check(&["--fix"]).exits(0).says("`cargo build`");
    assert_ne!(project.read("Cargo.toml"), OLD_CRATE);
}
