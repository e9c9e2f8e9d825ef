//! `loopback-hosts`: a server that other machines reach, and that accepts only loopback `Host` headers.

use super::libraries::{LIBRARIES, calls_of};
use super::settings::LOOPBACK;
use crate::finding::{Finding, Location};
use crate::launch::{Command, Word};
use crate::python::model::{Model, Serving};
use crate::python::planner::Behaviour;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const HELP: &str = "list your public names in `transport_security=TransportSecuritySettings(allowed_hosts=[...])`, \
    or pass the same `host=` here to accept any";

pub fn check<'a>(context: &Context<'a, '_>) {
    // 1.x made the same choice, so a migration changes nothing here.
    if context.origin.is_migrating() {
        return;
    }
    let model = context.model;
    let is_of_sdk = |serving: &&Serving<'a>| match serving.server {
        Some(server) => server.of == Type::MCPServer && !context.had(server, Behaviour::Settings),
        None => serving.builds_app(),
    };
    let over_http = model.servings().iter().filter(|serving| serving.may_be_http() && !model.is_test(serving.site));
    for serving in over_http.filter(is_of_sdk).filter(|serving| !model.is_overridden(serving)) {
        let Some(call) = serving.site.call().filter(|&call| accepts_only_loopback(model, call)) else { continue };
        let public = if serving.builds_app() { public_web_server(model) } else { public_address(model, call) };
        if let Some(public) = public {
            let message = "this is served to other machines, and answers 421 to every `Host` but a loopback one";
            let finding = Finding::warning(Rule::LoopbackHosts, serving.site.location(), message);
            context.report(finding.label(public, "served in public here").help(HELP));
        }
    }
}

fn accepts_only_loopback<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let text_of = |value: Node<'a>| model.constant(value).and_then(Node::string);
    let given = |name| call.keyword(name).and_then(Node::value).filter(|value| !value.is(Kind::None));
    let Some(security) = given("transport_security") else {
        let is_local = given("host").is_none_or(|host| text_of(host).is_some_and(is_loopback));
        return is_local && !call.has_unpacked_arguments();
    };
    let security = model.sole_value(security).unwrap_or(security);
    let is_on = security.keyword("enable_dns_rebinding_protection").and_then(Node::value);
    let hosts = security.keyword("allowed_hosts").and_then(Node::value);
    let hosts = hosts.and_then(|hosts| model.sole_value(hosts).unwrap_or(hosts).only(Kind::List));
    let is_added_to = |list: Node<'a>| model.aliases_of(list).into_iter().any(|alias| alias.attribute().is_some());
    let lists_only_loopback = |list: Node<'a>| list.children().all(|pattern| text_of(pattern).is_some_and(is_loopback));
    is_on.is_none_or(|is_on| is_on.text() == "True")
        && hosts.is_some_and(|list| lists_only_loopback(list) && !is_added_to(list))
}

/// For a host, with or without a port.
fn is_loopback(address: &str) -> bool {
    let host = address.rsplit_once(':').map_or(address, |(host, _)| host);
    LOOPBACK.contains(&address) || LOOPBACK.contains(&host.trim_matches(['[', ']']))
}

/// The place where code or a command serves some ASGI app to other machines.
fn public_web_server(model: &Model) -> Option<Location> {
    let web_servers = calls_of(model, &LIBRARIES.web_server_calls).into_iter();
    let adapters = calls_of(model, &LIBRARIES.serverless_adapters).into_iter().map(Node::location);
    let commands = LIBRARIES.web_server_programs.iter().flat_map(|program| model.commands_of(program));
    let in_commands = commands.filter_map(|command| Some(public_word(&command)?.location.clone()));
    web_servers.filter_map(|call| public_address(model, call)).chain(adapters).chain(in_commands).next()
}

/// The word of a web server's command that makes it listen on every address.
fn public_word(command: &Command) -> Option<&Word> {
    let is_any_address = |word: &&Word| {
        let address = word.text.rsplit('=').next().unwrap_or_default();
        address.contains("0.0.0.0") || address.starts_with(':') || address.starts_with("[::]")
    };
    let is_public_by_default = command[0].program() == "fastapi" && !command.iter().any(|word| word.text == "--host");
    command.iter().find(is_any_address).or(command.get(1).filter(|word| is_public_by_default && word.text == "run"))
}

/// The address in a call that serves, if it or its default is not a loopback one.
fn public_address<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Location> {
    let host = call.keyword("host").or(call.keyword("address"))?.value()?;
    let mut sources = vec![host];
    let mut followed = 0;
    while let Some(&source) = sources.get(followed).filter(|_| followed < 20) {
        followed += 1;
        for binding in model.definitions(source) {
            sources.extend(binding.assigned().or(binding.value()));
            sources.extend(binding.only(Kind::Parameter).map(|parameter| model.passed(parameter)).unwrap_or_default());
        }
        sources.extend(model.option_declarations(source));
    }
    let is_public_ip = |text: &str| text.parse::<std::net::IpAddr>().is_ok_and(|address| !address.is_loopback());
    let mut texts = sources.into_iter().flat_map(Node::descendants).filter_map(Node::string);
    texts.any(is_public_ip).then(|| host.location())
}
