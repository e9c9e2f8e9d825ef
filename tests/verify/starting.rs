//! Finding the command that starts a server, and servers that do not start.

use std::net::TcpListener;

use crate::common::Scratch;
use crate::project::{Project, Verified, free_port};

fn server(name: &str) -> String {
    format!(
        "from mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP({name:?})\n\nif __name__ == \"__main__\":\n    mcp.run()\n"
    )
}

#[test]
fn of_several_servers_the_user_or_a_client_configuration_chooses() {
    let files = [("server.py", server("a")), ("admin.py", server("b")), ("requirements.txt", "mcp<2\n".to_owned())];
    let project = Project::new(Scratch::new(files));
    let write_calls = |options: &[&str]| {
        let _ = std::fs::remove_file(project.folder.path().join("calls.json"));
        project.verify(&[options, &["--write-calls", "calls.json"]].concat())
    };
    write_calls(&[]).ends(2, &[]).says("several ways").says("python admin.py").says("python server.py");

    project.replace(
        "admin.py",
        "    mcp.run()",
        "    raise SystemExit(__import__('os').environ['WHY'])\n    mcp.run()",
    );
    write_calls(&["admin.py"]).ends(2, &[]).says("KeyError: 'WHY'");
    let configuration = r#"{"mcpServers": {"a": {"command": "uv", "args": ["run", "server.py"]}}}"#;
    project.folder.write(".mcp.json", configuration);
    write_calls(&[]).ends(0, &[]);
}

#[test]
fn a_version_that_does_not_start_shows_the_end_of_its_output() {
    let project = Project::with_mock("stdio", "stdio dies");
    let mut command = project.json_command(&["--", "sh", "serve.sh"]);
    let verified = Verified::of(command.env("MOCK_TOKEN", "s3cret"));
    verified.ends(2, &[]).says("the new version cannot be started").says("ValueError").never_says("s3cret");
    project.verify(&[]).ends(2, &[]).says("give the command that starts it after `--`");
    project.verify(&["--", "./absent"]).ends(2, &[]).says("cannot be run");
}

#[test]
fn a_server_or_a_test_that_hangs_is_stopped() {
    Project::with_mock("stdio mute", "stdio").verify_mock(&["--timeout", "1"]).ends(2, &[]).says("raise `--timeout`");
    let slow_tests = ["--tests", "sleep 600", "--build-timeout", "1"];
    Project::with_mock("stdio", "stdio").verify_mock(&slow_tests).ends(2, &[]).says("did not finish in time");
}

#[test]
fn a_url_is_asked_only_if_the_started_server_is_what_listens_there() {
    let port = free_port();
    let project = Project::with_mock("http oauth", "http oauth");
    let url = format!("http://127.0.0.1:{port}/mcp");
    let verify = || {
        let options = ["--url", &url, "--header", "Authorization: Bearer open-sesame", "--", "sh", "serve.sh"];
        Verified::of(project.json_command(&options).env("MOCK_PORT", port.to_string()))
    };
    verify().ends(0, &[]).never_says("open-sesame");
    let _other_server = TcpListener::bind(("127.0.0.1", port)).unwrap();
    verify().ends(2, &[]).says("something else already listens");
}
