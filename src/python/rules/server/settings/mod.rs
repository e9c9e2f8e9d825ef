//! `transport-settings`: `host`, `port` and their kin moved from the constructor to the call that serves.

mod host_check;
mod mount_path;
mod namespace;
mod passing;

use super::unpacked::Unpacked;
use super::{built_by, has_part, report_unless_supported};
use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Instance, Serving, Transport};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

struct Setting {
    name: &'static str,
    default: &'static str,
    /// `None` if both HTTP transports take it.
    only: Option<Transport>,
}

const fn setting(name: &'static str, default: &'static str, only: Option<Transport>) -> Setting {
    Setting { name, default, only }
}

const STREAMABLE: Option<Transport> = Some(Transport::StreamableHttp);
static SETTINGS: [Setting; 13] = [
    setting("host", "\"127.0.0.1\"", None),
    setting("port", "8000", None),
    setting("sse_path", "\"/sse\"", Some(Transport::Sse)),
    setting("message_path", "\"/messages/\"", Some(Transport::Sse)),
    setting("streamable_http_path", "\"/mcp\"", STREAMABLE),
    setting("stateless_http", "False", STREAMABLE),
    setting("json_response", "False", STREAMABLE),
    setting("event_store", "None", STREAMABLE),
    setting("retry_interval", "None", STREAMABLE),
    setting("session_idle_timeout", "1800", STREAMABLE),
    setting("max_sessions", "10_000", STREAMABLE),
    setting("max_request_body_size", "4 * 1024 * 1024", None),
    setting("transport_security", "None", None),
];

/// One server's settings: where they are given, changed, read and needed.
struct Uses<'a, 'm> {
    construction: Node<'a>,
    /// Keywords of the construction.
    given: Vec<Node<'a>>,
    accesses: Vec<Access<'a>>,
    over_http: Vec<&'m Serving<'a>>,
    is_served: bool,
}

pub fn is_transport_setting(name: &str) -> bool {
    name == "mount_path" || SETTINGS.iter().any(|setting| setting.name == name)
}

/// A call that only reads the environment or converts a value.
pub fn is_plain_call(call: Node) -> bool {
    ["int", "str", "bool", "getenv", "get", "lower", "strip", "split", "TransportSecuritySettings"]
        .contains(&call.callee_name())
}

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let accesses: Vec<_> =
        SETTINGS.iter().flat_map(|setting| model.accesses_of(Type::Settings, setting.name)).collect();
    let is_settings = |node: &Node<'a>| model.has_type(*node, Type::Settings);
    let by_computed_name =
        model.named("setattr").filter_map(|it| it.call().filter(|call| Access::of(*call).is_none())?.positional(0));
    let by_computed_name: Vec<_> = by_computed_name.filter(is_settings).collect();
    let constructions = model.constructions(Type::MCPServer);
    for &construction in &constructions {
        // What is not known to be about another server is about this one.
        let is_it = |instance: Instance<'a>| {
            instance.origin.is_none_or(|origin| origin == construction || !constructions.contains(&origin))
        };
        let is_about_it = |object: Node<'a>| model.types(object).into_iter().any(is_it);
        let servings: Vec<_> = model
            .servings()
            .iter()
            .filter(|it| it.server.is_some_and(|it| it.of == Type::MCPServer && is_it(it)))
            .collect();
        let mut uses = Uses {
            construction,
            given: construction.keywords().filter(|it| SETTINGS.iter().any(|known| known.name == it.name())).collect(),
            accesses: accesses.iter().copied().filter(|access| is_about_it(access.object)).collect(),
            over_http: servings.iter().copied().filter(|it| it.transports != [Transport::Stdio]).collect(),
            is_served: servings.iter().any(|serving| !model.is_test(serving.site)),
        };
        uses.accesses.sort_by_key(|access| access.node);
        let is_shared = constructions.len() > 1
            && uses.sites().any(|object| model.types(object).iter().any(|it| it.origin != Some(construction)));
        let mount_paths =
            model.accesses_of(Type::Settings, "mount_path").into_iter().filter(|it| is_about_it(it.object));
        let is_supported = mount_path::check(context, construction, &servings, mount_paths.map(|it| it.node));
        let computed = by_computed_name.iter().copied().find(|&it| is_about_it(it));
        check_server(context, &uses, computed, is_shared || is_supported);
    }
    let needs_2_2 = ["session_idle_timeout", "max_sessions"].into_iter().flat_map(|name| model.named(name));
    if needs_2_2
        .into_iter()
        .any(|it| it.is(Kind::Keyword) && it.parent().receiver().is_some_and(|it| model.has_type(it, Type::MCPServer)))
    {
        context.needs_minor(2);
    }
}

impl<'a> Uses<'a, '_> {
    /// The expressions for the server or its settings, wherever a setting is used.
    fn sites(&self) -> impl Iterator<Item = Node<'a>> {
        self.accesses.iter().map(|it| it.object).chain(self.over_http.iter().filter_map(|it| it.site.object()))
    }

    fn given(&self, name: &str) -> Option<Node<'a>> {
        self.given.iter().find(|keyword| keyword.name() == name)?.value()
    }

    fn stores(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.accesses.iter().filter(move |it| it.name == name && it.node.is_stored()).map(|it| it.node)
    }

    fn without_given(&self) -> List<'a> {
        let mut list = List::of(self.construction);
        self.given.iter().for_each(|&keyword| _ = list.remove(keyword));
        list
    }
}

fn check_server<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>, computed: Option<Node<'a>>, must_stay: bool) {
    let (server, unpacked) = (built_by(uses.construction), Unpacked::by(context.model, uses.construction));
    let hidden = unpacked.names.iter().find(|(name, _)| is_transport_setting(name)).copied();
    let (place, message) = match (uses.given.first().map(|it| (it.name(), *it)).or(hidden), uses.accesses.first()) {
        (Some((name, place)), _) => {
            (place, format!("the constructor no longer takes `{name}`, so the server does not start"))
        }
        (None, Some(access)) => (access.node, format!("`settings` no longer has `{}`", access.name)),
        (None, None) => {
            if let Some(place) = computed.or(unpacked.opaque).filter(|_| context.origin.is_migrating()) {
                let message = "this may hold `host`, `port` or another setting that the server no longer takes";
                let finding = Finding::warning(Rule::TransportSettings, place.location(), message).help(HELP);
                report_unless_supported(context, server, Part::Settings, finding);
            }
            return;
        }
    };
    let mut finding = Finding::error(Rule::TransportSettings, place.location(), message).help(HELP);
    for serving in uses.over_http.iter().take(2) {
        finding = finding.label(serving.site.location(), "served here");
    }
    let is_plain = hidden.is_none() && unpacked.opaque.is_none() && computed.is_none() && !must_stay;
    match (is_plain && !has_part(context, server, Part::Settings)).then(|| native(context, uses)).flatten() {
        Some(fix) => context.report(finding.fix(fix)),
        None => report_unless_supported(context, server, Part::Settings, finding),
    }
}

const HELP: &str =
    "pass it to `run()`, `streamable_http_app()` or `sse_app()`; `host` also decides which `Host` headers are accepted";

fn native<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Fix> {
    let is_by_string = uses.accesses.iter().any(|access| access.is_by_string());
    if !uses.is_served || is_by_string || uses.construction.callee_name() == "__init__" {
        return None;
    }
    let has_effect = |value: Node| value.descendants().any(|node| node.is(Kind::Call) && !is_plain_call(node));
    if uses.over_http.is_empty() && uses.accesses.is_empty() && !uses.given.iter().any(|&it| has_effect(it)) {
        let mut patch = context.patch();
        patch.add(uses.without_given().edit());
        return Some(patch.safe().note("HTTP settings were dropped from a server that is only started on stdio."));
    }
    passing::directly(context, uses).or_else(|| namespace::keep(context, uses))
}
