//! `oauth-record`: the SDK's OAuth models keep their URLs as written, and ask more of a registered client.

use crate::finding::{Finding, Fix, Safety};
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const CLIENT: &str = "OAuthClientInformationFull";
const URLS: [(&str, &[&str]); 5] = [
    ("AuthSettings", &["issuer_url", "resource_server_url"]),
    (CLIENT, &["redirect_uris"]),
    ("OAuthClientMetadata", &["redirect_uris"]),
    ("OAuthMetadata", &["issuer"]),
    ("ProtectedResourceMetadata", &["authorization_servers", "resource"]),
];

pub fn check(context: &Context) {
    let model = context.model;
    for (class, fields) in URLS {
        for call in calls_of(model, class) {
            let given = fields.iter().filter_map(|field| call.keyword(field)?.value());
            let urls =
                given.flat_map(|value| if value.is(Kind::List) { value.children().collect() } else { vec![value] });
            urls.for_each(|url| check_url(context, url));
        }
    }
    calls_of(model, CLIENT).filter(|call| !call.has_unpacked_arguments()).for_each(|call| check_client(context, call));
    for class in model
        .sdk_mentions("OAuthClientMetadata")
        .into_iter()
        .filter(|class| class.parent().callee_name() == "isinstance")
    {
        if class.parent().positional(0).is_some_and(|tested| model.has_type(tested, Type::OAuthClientInformationFull)) {
            let message = format!("an `{CLIENT}` is no `OAuthClientMetadata` in mcp 2");
            let finding = Finding::error(Rule::OauthRecord, class.location(), message);
            context.report(finding.help("test for `OAuthClientMetadataBase`, which both derive from"));
        }
    }
    if model.sdk_mentions("create_auth_routes").len() + model.named("auth_server_provider").count() > 0 {
        let codes = model.all(Kind::String).filter(|code| code.string() == Some("unauthorized_client"));
        for code in codes.filter(|code| code.parent().is(Kind::Compare)) {
            let message = "on mcp 2, `/token` answers a client that fails to authenticate with `invalid_client`";
            context.report(Finding::warning(Rule::OauthRecord, code.location(), message).help("accept that code too"));
        }
    }
}

fn calls_of<'a>(model: &Model<'a>, class: &str) -> impl Iterator<Item = Node<'a>> {
    model.sdk_mentions(class).into_iter().filter_map(Node::call)
}

/// Clients compare these letter by letter, and have stored the old spelling.
fn check_url<'a>(context: &Context<'a, '_>, url: Node<'a>) {
    let Some(text) = context.model.constant(url).and_then(Node::string) else { return };
    if text
        .split_once("://")
        .is_some_and(|(scheme, rest)| scheme.starts_with("http") && !rest.contains(['/', '?', '#']))
    {
        let message = format!("mcp 1 sent this URL as `{text}/`, and mcp 2 sends it as it is written");
        let finding = Finding::warning(Rule::OauthRecord, url.location(), message)
            .help("it must equal, to the last `/`, what the other side has on record");
        let edit = url.is(Kind::String).then(|| url.name_location().insert_after("/"));
        context.report(finding.fix(edit.map(|edit| Fix::new(Safety::Unsafe, [edit]))));
    }
}

fn check_client(context: &Context, call: Node) {
    let given = |name| call.keyword(name).and_then(Node::value).filter(|value| !value.is(Kind::None));
    let needs_secret = given("token_endpoint_auth_method")
        .filter(|method| method.string().is_some_and(|name| name.starts_with("client_secret_")));
    if given("client_id").is_none() {
        let finding = Finding::error(Rule::OauthRecord, call.location(), "mcp 2 refuses a client with no `client_id`");
        context.report(finding.help("pass one, or use `OAuthClientMetadata` for a client that is yet to register"));
    } else if let Some(method) = needs_secret.filter(|_| given("client_secret").is_none()) {
        let message = "an authorization server on mcp 2 refuses this client, which has no `client_secret`";
        let finding = Finding::warning(Rule::OauthRecord, method.location(), message);
        context.report(finding.help("give it a secret, or the method `\"none\"`"));
    }
}
