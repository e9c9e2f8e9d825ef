//! Fixes that need no support module, at work.

use crate::common::{Scratch, repository};
use crate::harness::Subject;

fn assert_same_without_support(subject: Subject) {
    subject.assert_same_after_fix();
    assert!(!subject.has_support_module());
}

#[test]
fn the_bundled_example_is_kept() {
    assert_same_without_support(Subject::of(Scratch::copy_of(&repository().join("examples/library"))));
}

#[test]
fn errors_state_and_the_context_are_kept() {
    assert_same_without_support(Subject::named("native-handlers"));
}

#[test]
fn plain_handlers_stay_on_the_event_loop_and_resources_answer_alike() {
    assert_same_without_support(Subject::named("native-serial"));
}

#[test]
fn a_server_that_is_loaded_from_its_file_keeps_settings_of_unknown_names() {
    assert_same_without_support(Subject::named("native-subclass").over_http("/rpc"));
}

#[test]
fn a_mounted_app_accepts_the_same_hosts() {
    assert_same_without_support(Subject::named("native-mounted").over_http("/tides/rpc"));
}

#[test]
fn questions_keep_their_order_and_every_branch() {
    assert_same_without_support(Subject::named("native-questions"));
}

#[test]
fn low_level_handlers_validate_wrap_and_report_as_before() {
    assert_same_without_support(Subject::named("lowlevel-decorators"));
}

#[test]
fn low_level_handlers_in_a_class_and_on_a_server_that_is_passed_in_are_kept() {
    assert_same_without_support(Subject::named("lowlevel-spread-out"));
}

#[test]
fn low_level_handlers_for_older_clients_are_still_called() {
    let subject = Subject::named("lowlevel-handshake-era");
    let script = subject.project.read("server.py");
    let without_table = script.lines().filter(|line| !line.contains("notification_handlers"));
    let script = Vec::from_iter(without_table).join("\n").replace(", \"notifications/initialized\"]", "]");
    subject.project.write("server.py", script);
    subject.assert_passes_after_fix();
    assert!(!subject.has_support_module());
}

#[test]
fn errors_the_context_and_the_event_loop_of_a_high_level_server_are_kept() {
    assert_same_without_support(Subject::named("fastmcp-behaviour"));
}

#[test]
fn transport_settings_and_the_host_check_are_kept() {
    assert_same_without_support(Subject::named("fastmcp-settings").over_http("/api"));
}

#[test]
fn sse_clients_are_still_told_the_mount_path() {
    Subject::named("fastmcp-mount-path").assert_passes_after_fix();
}
