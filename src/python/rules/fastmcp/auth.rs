//! `fastmcp-auth`: fastmcp 2 chose and configured its authentication by environment variables. 4 ignores them.

use std::sync::Arc;

use super::{Break, servers};
use crate::finding::{Finding, Location};
use crate::python::files::is_python_source;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;
use crate::source::Source;

const VARIABLE: &str = "FASTMCP_SERVER_AUTH";
const HELP: &str = "build the provider in code, from `os.environ`, and pass it to the server as `auth=`";
const NOTE: &str = "fastmcp 4 ignores `FASTMCP_SERVER_AUTH`. If a deployment sets it, pass `auth=` to the server, or anyone can call it.";

pub fn providers_without_settings(model: &Model) -> Vec<Break> {
    let is_provider = |path: &str| {
        let is_for_tests = path.contains("Debug") || path.contains("InMemory");
        sdk::is_within(path, "fastmcp.server.auth")
            && (path.ends_with("Provider") || path.ends_with("Verifier"))
            && !is_for_tests
    };
    let bare_calls = model.all(Kind::Call).filter(|call| call.children().count() == 1);
    let providers = bare_calls.filter(|call| call.callee().is_some_and(|callee| model.paths(callee).any(is_provider)));
    let message =
        "in fastmcp 4, a provider no longer reads its settings from the environment, so the server does not start";
    providers
        .map(|call| Break::new(3, Finding::error(Rule::FastmcpAuth, call.location(), message).help(HELP)))
        .collect()
}

pub fn check(context: &Context) {
    let model = context.model;
    let may_be_given_auth = |call: &Node| {
        call.keyword("auth").is_some() || call.has_unpacked_arguments() && !context.origin.ran_fastmcp_before(3)
    };
    let is_set_later = servers::uses(model, "auth").iter().any(|access| access.node.is_stored());
    let has_auth = is_set_later || servers::constructions(model).iter().any(may_be_given_auth);
    if !has_auth {
        report_variables(context);
        if context.origin.ran_fastmcp_before(3) && model.serves_http() {
            context.note(NOTE);
        }
    }
    let issuers = model.named("issuer_url").filter(|_| context.origin.ran_fastmcp_before(4));
    for keyword in
        issuers.filter(|mention| mention.is(Kind::Keyword) && servers::is_of_fastmcp(model, mention.parent()))
    {
        let base = keyword.parent().keyword("base_url").and_then(Node::value);
        if base.is_some_and(|base| Some(base.text()) != keyword.value().map(Node::text)) {
            let message =
                "if this is not `base_url`, fastmcp 4 gives tokens another issuer, and every client must sign in again";
            context.report(
                Finding::undecided(Rule::FastmcpAuth, keyword.name_location(), message)
                    .help("tell your users before you deploy"),
            );
        }
    }
}

/// Where the project sets or relies on the variable that chose the provider.
fn report_variables(context: &Context) {
    let model = context.model;
    let in_code = model.all(Kind::String).filter(|&string| string.string() == Some(VARIABLE) && !model.is_test(string));
    let other_files = model.project.sources.values().filter(|source| !is_python_source(source));
    for location in in_code.map(Node::name_location).chain(other_files.filter_map(first_mention)) {
        let message = "fastmcp 4 ignores this variable, so a server that relies on it starts with no authentication";
        context.report(Finding::error(Rule::FastmcpAuth, location, message).help(HELP));
    }
}

fn first_mention(source: &Arc<Source>) -> Option<Location> {
    let text = source.text();
    let is_whole_name = |at: &usize| !text[at + VARIABLE.len()..].starts_with('_');
    let is_in_comment = |at: usize| text[source.line_at(at).start..at].trim_start().starts_with('#');
    let at = text.match_indices(VARIABLE).map(|(at, _)| at).filter(is_whole_name).find(|&at| !is_in_comment(at))?;
    Some(source.at(at..at + VARIABLE.len()))
}
