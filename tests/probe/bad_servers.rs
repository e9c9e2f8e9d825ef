//! Servers that hang, flood or send rubbish. Each test would run for ever, or out of memory, without the limits.

use crate::run::{probe, probe_url};
use crate::servers::{Listening, mock, scratch};

const SHORT: [&str; 2] = ["--timeout", "3"];

#[test]
fn a_hang_ends_at_the_timeout() {
    probe(&SHORT, mock("stdio mute")).ends(1, &["no-answer"]).says("`server/discover` gets no answer in 3 s");
    probe(&SHORT, mock("http hang")).ends(1, &["no-answer"]).says("`tools/list` gets no answer in 3 s");
}

#[test]
fn an_answer_that_never_ends_does_not_put_off_the_timeout() {
    for server in ["http drip", "http endless-comments"] {
        probe(&SHORT, mock(server)).ends(1, &["no-answer"]).says("gets no answer in 3 s");
    }
}

#[test]
fn a_flood_ends_at_the_timeout() {
    probe(&SHORT, mock("http sse notification-flood")).ends(1, &["no-answer"]).says("other messages");
    probe(&SHORT, mock("stdio noise-flood")).ends(1, &["no-answer", "stdout-noise"]).says("chatter");
}

#[test]
fn a_flood_of_requests_is_cut_off() {
    for server in ["stdio request-flood", "http sse request-flood"] {
        probe(&[], mock(server)).ends(1, &["no-answer"]).says("floods the client with requests");
    }
}

#[test]
fn an_endless_message_is_cut_off() {
    for server in ["stdio endless-body", "http endless-body", "http endless-event"] {
        probe(&[], mock(server)).ends(1, &["oversized-answer"]).says("16 MiB");
    }
}

#[test]
fn what_is_small_to_send_but_large_to_hold_is_cut_off() {
    for server in ["stdio dense", "http dense"] {
        probe(&[], mock(server)).ends(1, &["oversized-answer"]).says("a million values");
    }
    probe(&[], mock("stdio endless-pages heavy-pages")).ends(1, &["broken-pagination"]).says(r#""nextCursor": "2""#);
    probe(&["--record", "a.json"], mock("stdio heavy-resources")).ends(2, &["oversized-answer"]).says("together");
}

#[test]
fn endless_pages_are_cut_off() {
    probe(&[], mock("stdio endless-pages")).ends(1, &["broken-pagination"]).says("past 1000 pages");
    probe(&[], mock("stdio same-cursor")).ends(1, &["broken-pagination"]).says("repeats a cursor");
    probe(&SHORT, mock("http endless-pages slow-pages")).ends(1, &["broken-pagination"]).says("at the timeout");
}

#[test]
fn rubbish_is_named() {
    for (server, words) in [
        ("stdio malformed", "EOF while parsing"),
        ("http malformed", "EOF while parsing"),
        ("http deep", "recursion limit"),
        ("http error-page", "gets 500 with no JSON-RPC message"),
    ] {
        probe(&[], mock(server)).ends(1, &["malformed-message"]).says(words);
    }
    probe(&[], mock("http hangs-up")).ends(1, &["no-answer"]).says("hangs up without answering `tools/list`");
}

#[test]
fn a_server_that_dies_has_its_last_words_shown() {
    probe(&[], mock("stdio crash")).ends(1, &["server-exit"]).says("the disk is on fire");
    probe(&[], mock("stdio dies")).ends(2, &["server-exit"]).says("exits as it starts: ValueError");
}

#[test]
fn terminal_escapes_stay_text_in_every_format() {
    for server in ["stdio banner escapes", "stdio crash", "stdio echo-refusal"].map(mock) {
        for format in ["full", "concise", "json", "sarif", "github"] {
            let run = crate::common::Run::of(
                scratch().command(&["probe", "--output-format", format, "--"]).args(&server).env("CLICOLOR_FORCE", "1"),
            );
            assert_eq!(run.code, 1, "{run:#?}");
            let output = run.stdout + &run.stderr;
            assert!(!["\x1b]", "\x1b[2J", "\x07", "\u{9b}"].iter().any(|escape| output.contains(escape)), "{output:?}");
        }
    }
}

#[test]
fn a_server_that_cannot_be_reached_is_no_finding() {
    probe(&[], mock("http closed")).ends(2, &[]).says("cannot be reached");
    probe(&[], mock("http rate-limit")).ends(2, &[]).says("429");
    probe(&[], vec!["./no-such-server".to_owned()]).ends(2, &[]).says("cannot start `./no-such-server`");
    probe_url(&[], &Listening::mock("").at("/")).ends(2, &[]).says("check the path");
    probe(&[], mock("http inactive")).ends(2, &[]).says("it says: The workflow at /mcp must be active.");
    probe_url(&[], &Listening::mock("locked-stream").at("/sse")).ends(2, &[]).says("whose stream gets 403; pass cred");
}
