//! The rules for Python source. Each is a function that asks the model and reports to the context.

mod clients;
mod context;
mod exceptions;
pub mod fastmcp;
mod imports;
mod lowlevel;
mod members;
mod protocol;
mod server;
mod stdout;
mod threads;
mod types;

use crate::finding::{Finding, Severity};
use crate::python::manifest::Code;
pub use context::Context;

type Check = fn(&Context);

/// Code that breaks one of these was written for 1.x.
const API: &[Check] = &[
    imports::check,
    lowlevel::check,
    members::check,
    server::constructor::check,
    server::get_context::check,
    server::overrides::check,
    server::resources::check,
    server::settings::check,
    types::check_api,
    clients::check,
];

/// Code that runs on 2.x, and does something else there.
const BEHAVIOUR: &[Check] = &[
    exceptions::check,
    lowlevel::check_behaviour,
    server::direct_calls::check,
    server::loopback_hosts::check,
    server::old_defaults::check,
    server::repeated_apps::check,
    server::resources::check_behaviour,
    server::results::check,
    server::serverless::check,
    server::spans::check,
    server::type_errors::check,
    server::version::check,
    stdout::check,
    threads::check,
    types::check_behaviour,
    clients::check_behaviour,
];

/// These apply whichever library serves the protocol, or if none does.
const PROTOCOL: &[Check] = &[protocol::check];

pub fn check(context: &Context) -> Vec<Finding> {
    let uses_an_sdk = context.origin.code != Code::Absent || context.origin.fastmcp.is_some();
    let of_sdk = if uses_an_sdk { [API, BEHAVIOUR, &[fastmcp::check]].concat() } else { Vec::new() };
    let mut findings = run(context, &[&of_sdk, PROTOCOL].concat());
    if !context.origin.may_be_rewritten() {
        findings.iter_mut().for_each(|finding| finding.fix = None);
    }
    findings
}

pub fn uses_old_api(context: &Context) -> bool {
    run(context, API).iter().any(|finding| finding.severity == Severity::Error)
}

fn run(context: &Context, checks: &[Check]) -> Vec<Finding> {
    checks.iter().for_each(|check| check(context));
    let switches = context.model.version_switches();
    let is_dual = context.origin.code == Code::Both;
    let excused = if is_dual { context.model.version_dependent(&switches) } else { switches };
    let mut findings = context.take_findings();
    findings.retain(|Finding { location, .. }| {
        !excused
            .iter()
            .any(|node| node.file.path() == location.source.path() && node.range().contains(&location.range.start))
    });
    findings
}
