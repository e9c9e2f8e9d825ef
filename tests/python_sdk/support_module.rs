//! Each part of the support module, at work.

use crate::harness::Subject;

fn assert_same_with_support(subject: Subject) {
    subject.assert_same_after_fix();
    assert!(subject.has_support_module());
}

#[test]
fn decorators_validate_wrap_and_report_as_before() {
    let subject = Subject::named("lowlevel-decorators");
    let reads_table = "assert server.request_handlers\nanyio.run(main)";
    subject.project.write("server.py", subject.project.read("server.py").replace("anyio.run(main)", reads_table));
    assert_same_with_support(subject);
}

#[test]
fn handler_tables_can_be_read_and_written() {
    assert_same_with_support(Subject::named("lowlevel-tables"));
}

#[test]
fn handlers_for_older_clients_are_still_called() {
    Subject::named("lowlevel-handshake-era").assert_passes_after_fix();
}

#[test]
fn the_server_inside_a_high_level_one_has_the_decorators() {
    assert_same_with_support(Subject::named("fastmcp-inner-server"));
}
