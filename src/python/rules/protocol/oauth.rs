//! `dynamic-client-registration` and `missing-iss`.

use super::{literals, members};
use crate::finding::Finding;
use crate::protocol::deprecation::Deprecation;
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
    let responses = authorization_responses(model).into_iter().filter(|&response| !model.is_test(response));
    for response in responses.filter(|&response| !has_parameter(response, "iss")) {
        let message =
            "this authorization response has no `iss`, with which a client tells one authorization server from another";
        let help =
            "add `iss` with the issuer's URL, and set `authorization_response_iss_parameter_supported` in its metadata";
        context.report(Finding::warning(Rule::MissingIss, response.location(), message).help(help));
    }
}

/// Does the function around a node spell a parameter of a URL, as a keyword, a key, an attribute or in a query?
fn has_parameter(node: Node, name: &str) -> bool {
    let in_query = format!("{name}=");
    node.function().unwrap_or(node.statement()).descendants().any(|part| {
        let is_text = matches!(part.kind(), Kind::String | Kind::FString) && !part.parent().is_docstring();
        part.name() == name || part.string() == Some(name) || is_text && part.text().contains(&in_query)
    })
}

/// Where a code and a state are put in the query of a redirect.
fn authorization_responses<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let built = members::constructions(model, &[Type::ConstructRedirectUri]).into_iter();
    let built = built.filter(|call| call.keyword("code").is_some() && !call.has_unpacked_arguments());
    let is_redirect = |node: &Node| {
        ["redirect_uri", "redirect_url"].iter().any(|name| has_parameter(*node, name)) && has_parameter(*node, "state")
    };
    let is_encoded = |query: &Node<'a>| {
        let mut calls = model.spread([*query], |_| None).into_iter().filter_map(Node::call_given);
        calls.any(|call| call.callee_name() == "urlencode")
    };
    let queries =
        model.all(Kind::Dict).filter(|query| query.item("code").is_some() && query.item("grant_type").is_none());
    let is_query = |text: &Node| {
        ["?code={", "&code={", "}code={"].iter().any(|start| text.text().contains(start))
            && !text.text().contains("grant_type")
    };
    let spelled = model.all(Kind::FString).filter(is_query);
    built.chain(queries.filter(is_redirect).filter(is_encoded)).chain(spelled.filter(is_redirect)).collect()
}

fn registration(context: &Context) {
    let model = context.model;
    let is_enabled =
        |call: &Node| call.keyword("enabled").and_then(Node::value).is_some_and(|flag| flag.text() != "False");
    let options = members::constructions(model, &[Type::ClientRegistrationOptions]).into_iter().filter(is_enabled);
    let advertised = literals::spellings(model, "registration_endpoint").into_iter();
    let advertised =
        advertised.filter(|key| key.parent().item("authorization_endpoint").is_some() && !model.handlers().is_empty());
    let document = "client_id_metadata_document_supported";
    let offers_both = model.named(document).next().is_some() || !literals::spellings(model, document).is_empty();
    let warning = |site: Node| Deprecation::DynamicClientRegistration.warning(site.callee().unwrap_or(site).location());
    for site in options.chain(advertised).filter(|_| !offers_both) {
        context.report(warning(site));
    }
    let may_have_document =
        |call: &Node| call.keyword("client_metadata_url").is_some() || call.has_unpacked_arguments();
    let clients = members::constructions(model, &[Type::OAuthClientProvider]).into_iter();
    for client in clients.filter(|call| !may_have_document(call)) {
        let help = "publish the client's metadata at an HTTPS URL and pass `client_metadata_url=`, \
            unless it is registered by hand";
        context.report(warning(client).help(help));
    }
}
