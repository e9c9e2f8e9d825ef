//! Python servers on the real SDKs. The steps of a test share one project, so that its environments are made once.

use serde_json::{Value, json};

use crate::project::{Project, free_port};

const CALLS: [&str; 2] = ["--calls", "calls.json"];

const TESTS: &str = r#"from mcp.types import CallToolResult


def test_reads_a_result():
    assert not CallToolResult(content=[]).isError


def test_adds():
    assert 1 + 1 == 2


def test_never_passed():
    assert 1 + 1 == 3
"#;

fn rename_only(project: &Project, file: &str) {
    project.replace(file, "from mcp.server.fastmcp import FastMCP", "from mcp.server.mcpserver import MCPServer");
    project.replace(file, "FastMCP(", "MCPServer(");
}

#[test]
fn on_stdio_the_fix_passes_and_a_rename_is_caught() {
    let project = Project::copy_of("examples/library");
    project.folder.write("test_results.py", TESTS);
    let old_commit = project.commit();
    let with_tests = [&CALLS[..], &["--tests", "pytest"]].concat();
    let untouched = project.all_files();
    let trial = project.verify(&with_tests);
    trial.ends(0, &[]).says("a copy with `--fix` applied").says("\"mcp 1.").says("\"mcp 2.");
    assert_eq!(trial.fact("/server/command"), "python server.py");
    assert_eq!(trial.fact("/server/tools_called"), 2);
    assert_eq!(trial.fact("/tests"), &json!({"passed_before": 2, "passed_after": 2, "newly_failing": []}));
    assert!(project.all_files() == untouched);

    let installed_at = || {
        ["old", "new"].map(|side| project.cache().join(side).join("installed").metadata().unwrap().modified().unwrap())
    };
    let first_time = installed_at();
    project.verify(&["--install-only", "--tests", "pytest"]).ends(0, &[]);
    assert_eq!(installed_at(), first_time, "a second run must reuse both environments");

    rename_only(&project, "server.py");
    project.replace("pyproject.toml", "mcp>=1.25,<2", "mcp>=2,<3");
    project.commit();
    let by_hand = project.verify(&with_tests);
    assert_eq!(by_hand.run.code, 1);
    by_hand.says(&format!("commit {old_commit}")).says("`instructions` was").says("call 2 (`lend`) differs");
    assert_eq!(by_hand.fact("/tests/newly_failing"), &json!(["test_results.py::test_reads_a_result"]));
    let place_of = |words: &str| {
        let finding = by_hand.findings().iter().find(|finding| finding["message"].as_str().unwrap().contains(words));
        finding.map(|finding| json!([finding["rule"], finding["path"], finding["snippet"]]))
    };
    assert_eq!(place_of("(`lend`)"), Some(json!(["changed-answer", "server.py", "lend"])));
    assert_eq!(place_of("fails now"), Some(json!(["failing-test", "test_results.py", "test_reads_a_result"])));
}

#[cfg(target_os = "linux")]
#[test]
fn over_http_only_the_text_of_a_crash_may_go() {
    let project = Project::copy_of("testdata/verify/tides");
    let port = free_port();
    project.folder.write(".gitignore", ".env\n");
    project.folder.write(".env", format!("TIDES_PORT={port}\r\nTIDES_ARCHIVE=s3cret-42\r\n"));
    project.commit();
    let trial = project.verify(&CALLS);
    trial.ends(0, &[]).says("Changed on purpose").never_says("s3cret").never_says("not compared");
    assert_eq!(trial.fact("/server/transport"), "http");
    let statuses =
        trial.fact("/differences").as_array().unwrap().iter().map(|entry| json!([entry["status"], entry["subjects"]]));
    assert_eq!(Value::from_iter(statuses), json!([["intended", ["call 3 (`almanac`)"]]]));
    assert!(std::net::TcpStream::connect(("127.0.0.1", port)).is_err(), "a server is still running");
    let left_behind = crate::common::files_in(project.outside.path()).into_keys();
    assert_eq!(left_behind.filter(|path| path.ends_with(".env")).count(), 0);

    rename_only(&project, "serve.py");
    project.replace("serve.py", r#", port=int(os.environ["TIDES_PORT"]), streamable_http_path="/tides/mcp""#, "");
    project.replace("serve.py", r#""streamable-http""#, r#""streamable-http", port=int(os.environ["TIDES_PORT"])"#);
    let by_hand = project.verify(&CALLS);
    assert_eq!(by_hand.run.code, 1);
    by_hand.says("there is no gauge at Bern").says("the server's address differs").never_says("s3cret");
}
