//! `dynamic-client-registration` and `missing-iss`.

use super::deprecated::REMOVAL;
use super::{literals, members};
use crate::finding::Finding;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    registration(context);
    let model = context.model;
    if model.handlers().is_empty() && model.servings().is_empty() {
        return;
    }
    let says_issuer = |node: Node| {
        let mut parts = node.function().unwrap_or(node.statement()).descendants();
        parts.any(|it| it.name() == "iss" || it.string() == Some("iss") || is_text(it) && it.text().contains("iss="))
    };
    for response in authorization_responses(model).into_iter().filter(|&it| !model.is_test(it) && !says_issuer(it)) {
        let message =
            "this authorization response has no `iss`, with which a client tells one authorization server from another";
        let help =
            "add `iss` with the issuer's URL, and set `authorization_response_iss_parameter_supported` in its metadata";
        context.report(Finding::warning(Rule::MissingIss, response.location(), message).help(help));
    }
}

fn is_text(node: Node) -> bool {
    matches!(node.kind(), Kind::String | Kind::FString)
}

/// Where a code and a state are put in the query of a redirect.
fn authorization_responses<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let built = members::constructions(model, &[Type::ConstructRedirectUri]).into_iter();
    let built = built.filter(|call| call.keyword("code").is_some() && !call.has_unpacked_arguments());
    let is_redirect = |node: &Node| {
        node.function().is_some_and(|it| it.text().contains("redirect_ur") && it.text().contains("state"))
    };
    let is_encoded = |query: &Node<'a>| {
        let mut calls = model.spread([*query], |_| None).into_iter().filter_map(Node::call_given);
        calls.any(|call| call.callee_name() == "urlencode")
    };
    let queries = model.all(Kind::Dict).filter(|it| it.item("code").is_some() && it.item("grant_type").is_none());
    let is_query = |text: &Node| {
        ["?code={", "&code={", "}code={"].iter().any(|it| text.text().contains(it))
            && !text.text().contains("grant_type")
    };
    let spelled = model.all(Kind::FString).filter(is_query);
    built.chain(queries.filter(is_redirect).filter(is_encoded)).chain(spelled.filter(is_redirect)).collect()
}

fn registration(context: &Context) {
    let model = context.model;
    let is_enabled = |call: &Node| call.keyword("enabled").and_then(Node::value).is_some_and(|it| it.text() != "False");
    let options = members::constructions(model, &[Type::ClientRegistrationOptions]).into_iter().filter(is_enabled);
    let advertised = literals::spellings(model, "registration_endpoint").into_iter();
    let advertised =
        advertised.filter(|key| key.parent().item("authorization_endpoint").is_some() && !model.handlers().is_empty());
    let document = "client_id_metadata_document_supported";
    let offers_both = model.named(document).next().is_some() || !literals::spellings(model, document).is_empty();
    let message = format!("Dynamic Client Registration is deprecated, and {REMOVAL}");
    for site in options.chain(advertised).filter(|_| !offers_both) {
        let help = format!(
            "also accept a URL as `client_id` and fetch the client's metadata from it, and advertise `{document}`"
        );
        let finding =
            Finding::warning(Rule::DynamicClientRegistration, site.callee().unwrap_or(site).location(), &message);
        context.report(finding.help(help));
    }
    let clients = members::constructions(model, &[Type::OAuthClientProvider]).into_iter();
    for client in clients.filter(|it| it.keyword("client_metadata_url").is_none() && !it.has_unpacked_arguments()) {
        let help = "publish the client's metadata at an HTTPS URL and pass `client_metadata_url=`, unless it is registered by hand";
        let finding =
            Finding::warning(Rule::DynamicClientRegistration, client.callee().unwrap_or(client).location(), &message);
        context.report(finding.help(help));
    }
}
