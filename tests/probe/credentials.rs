//! Credentials reach the server, and nothing else.

use crate::checks::with_calls;
use crate::common::Run;
use crate::run::{probe_in, probe_url};
use crate::servers::{Listening, mock, received, scratch};

const HEADERS: [&str; 4] = ["--header", "Authorization: Bearer s3cret-token", "--header", "X-Api-Key: s3cret-key"];

#[track_caller]
fn assert_kept_secret(Run { stdout, stderr, .. }: &Run) {
    assert!(!stdout.contains("s3cret") && !stderr.contains("s3cret"), "{stdout}{stderr}");
}

#[test]
fn echoed_credentials_are_masked_in_every_format() {
    let server = Listening::mock("echo-refusal");
    let url = server.at("/mcp?key=s3cret-query").replace("//", "//me:s3cret-password@");
    for format in ["full", "concise", "json", "sarif", "github"] {
        let run = scratch().run(&[&["probe", &url, "--output-format", format], &HEADERS[..]].concat());
        assert_eq!(run.code, 1, "{run:#?}");
        assert!(format != "full" || run.stdout.contains("cannot serve [redacted] [redacted]"), "{run:#?}");
        assert_kept_secret(&run);
    }
    assert_eq!(received(&server.folder)[0]["path"], "/mcp?key=s3cret-query");
}

#[test]
fn a_recording_holds_no_credential_and_outlasts_a_change_of_token() {
    let (folder, calls) = (with_calls(), ["--calls", "calls.json"]);
    probe_in(&folder, &[&HEADERS[..], &calls, &["--record", "before.json"]].concat(), mock("http echo")).ends(0, &[]);
    let recording = folder.read("before.json");
    assert!(recording.contains("Acts for [redacted] [redacted].") && !recording.contains("s3cret"), "{recording}");
    let renewed = ["-H", "Authorization: Bearer another-token", "-H", "X-Api-Key: another-key"];
    probe_in(&folder, &[&renewed[..], &calls, &["--compare", "before.json"]].concat(), mock("http echo")).ends(0, &[]);
}

#[test]
fn a_dying_server_does_not_give_away_its_arguments_or_environment() {
    let server = mock("stdio dies --api-key s3cret-argument");
    let run = Run::of(scratch().command(&["probe", "--"]).args(server).env("MOCK_TOKEN", "s3cret-variable"));
    assert!(
        run.stdout.contains("cannot start with ['[hidden]', '--api-key', '[redacted]'] and [redacted]"),
        "{run:#?}"
    );
    assert_kept_secret(&run);
}

#[test]
fn no_value_of_a_command_is_shown_whatever_its_name_or_form() {
    let values = ["s3cret-1", "db=main;who=s3cret-2", r#"{"k": "s3cret-3"}"#, "amqp://u:s3cret-4@queue", "sesame"];
    for faults in ["stdio", "stdio dies"] {
        let folder = scratch();
        let mut command = folder.command(&["probe", "--output-format", "json", "--", "env", "MOCK_TOKEN=s3cret-5"]);
        let run = Run::of(command.args(mock(faults)).args(values));
        assert!(run.stdout.contains(r#""name": "env … python mock.py …""#), "{run:#?}");
        assert!(!run.stdout.contains("sesame"), "{run:#?}");
        assert_kept_secret(&run);
    }
}

#[test]
fn the_path_and_the_query_are_hidden_even_where_the_server_repeats_them() {
    for faults in ["", "any-origin", "inactive"] {
        let server = Listening::mock(faults);
        let run = scratch().run(&["probe", &server.at("/api/s3cret-1/mcp?s3cret-2&t=s3cret")]);
        assert!(run.stdout.contains(&server.at("/api/…/mcp")), "{run:#?}");
        assert_kept_secret(&run);
    }
}

#[test]
fn a_command_that_is_written_wrongly_is_not_quoted() {
    for words in [&["--", "TOKEN=s3cret", "python"][..], &["--", "python a.py s3cret"], &["-H", "Key:", "a", "s3cret"]]
    {
        let run = scratch().run(&[&["probe"], words].concat());
        assert_eq!(run.code, 2);
        assert_kept_secret(&run);
    }
}

#[test]
fn a_recording_hides_a_password_among_the_arguments_of_a_call() {
    let (folder, calls) = (scratch(), ["--calls", "calls.json"]);
    folder.write("calls.json", r#"[{"name": "stock", "arguments": {"login": {"password": "s3cret"}}}]"#);
    probe_in(&folder, &[&calls[..], &["--record", "before.json"]].concat(), mock("stdio Hello")).ends(0, &[]);
    assert!(!folder.read("before.json").contains("s3cret"));
    // The prompt's text was hidden as one of the command's words, which this run does not have.
    probe_in(&folder, &[&calls[..], &["--compare", "before.json"]].concat(), mock("stdio")).ends(0, &[]);
}

#[test]
fn a_mistyped_header_is_not_quoted() {
    let server = Listening::mock("");
    for header in ["Bearer s3cret", "Authorization Bearer s3cret:", "Authorization: s3cret\r\nX-Other: 1"] {
        assert_kept_secret(&probe_url(&["--header", header], &server.url()).ends(2, &[]).run);
    }
    assert!(received(&server.folder).is_empty());
}

#[test]
fn a_redirect_within_the_origin_is_followed_with_credentials() {
    let server = Listening::with_environment(mock("http oauth no-pointer"), [("MOCK_LOCATION", "/mcp")]);
    probe_url(&["--header", "Authorization: Bearer open-sesame"], &server.at("/moved")).ends(0, &[]).speaks("both");
}

#[test]
fn a_redirect_to_another_origin_is_not_followed() {
    let other = Listening::mock("");
    let server = Listening::with_environment(mock("http"), [("MOCK_LOCATION", other.at("/mcp?key=s3cret-key"))]);
    let probed = probe_url(&HEADERS, &server.at("/moved"));
    assert_kept_secret(&probed.ends(2, &[]).says(&format!("redirects to {}, another origin", other.url())).run);
    assert!(received(&other.folder).is_empty());
}

#[test]
fn a_redirect_that_may_lose_the_body_is_an_error() {
    let server = Listening::with_environment(mock("http moved-for-good"), [("MOCK_LOCATION", "/mcp?key=s3cret")]);
    assert_kept_secret(&probe_url(&[], &server.at("/moved")).ends(1, &["redirected-request"]).says("with 301").run);
}

#[test]
fn a_redirect_loop_is_cut_off() {
    let server = Listening::with_environment(mock("http"), [("MOCK_LOCATION", "/moved")]);
    probe_url(&[], &server.at("/moved")).ends(2, &[]).says("redirects more than 5 times");
}
