//! `static-resource-context`, `resource-uri` and `resource-template`: resources that 2.x declares or matches differently.

use super::template_values;
use crate::finding::{Finding, Fix};
use crate::python::model::{Handler, HandlerKind, Instance, Model};
use crate::python::patch::{Subclass, quoted};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// The schemes for which `AnyUrl` also tidies the host, the port and an empty path, with their usual ports.
const WEB_SCHEMES: [(&str, &str); 5] =
    [("ftp", ":21"), ("http", ":80"), ("https", ":443"), ("ws", ":80"), ("wss", ":443")];

const SUBCLASS: &str = r#"class $server($base):
    """Lets a resource with a fixed URI take a `Context`, by making it a template."""

    def resource(self, uri: str, **options: @{typing.Any}) -> @{collections.abc.Callable}[[@{typing.Any}], @{typing.Any}]:
        usual = super().resource(uri, **options)

        def register(function: @{typing.Any}) -> @{typing.Any}:
            if "{" in uri or not @{inspect.signature}(function).parameters:
                return usual(function)
            self._resource_manager.add_template(function, uri, **options)
            return function

        return register"#;

pub fn check(context: &Context) {
    check_contexts(context);
    for (_, written, uri) in resources(context.model) {
        if uri.split("}{").skip(1).any(|rest| !rest.starts_with(['?', '&', '/', '.', ';', '#'])) {
            let message = "two variables with nothing between them are refused, so the server does not start";
            let finding = Finding::error(Rule::ResourceTemplate, written.location(), message);
            context.report(finding.help("put a `/` between them"));
        }
    }
}

pub fn check_behaviour(context: &Context) {
    for (handler, written, uri) in resources(context.model) {
        if uri.contains('{') {
            template_values::check(context, handler, written);
        } else if context.origin.is_migrating() {
            check_spelling(context, written, uri);
        }
    }
}

/// Each resource whose URI is a constant, with the expression for it and its text.
fn resources<'a, 'm>(model: &'m Model<'a>) -> impl Iterator<Item = (&'m Handler<'a>, Node<'a>, &'a str)> {
    let is_resource =
        |handler: &&Handler| handler.kind == HandlerKind::Resource && handler.server.of == Type::MCPServer;
    model.handlers().iter().filter(is_resource).filter_map(|handler| {
        let written = handler.registration.argument("uri", 0)?;
        Some((handler, written, model.constant(written)?.string()?))
    })
}

fn check_contexts<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let with_context = |handler: &Handler<'a>| {
        let parameter = handler.function.parameters().find(|&parameter| model.has_type(parameter, Type::Context))?;
        (!adds_templates(model, handler.server)).then_some((handler.server, parameter))
    };
    let with_fixed_uri = resources(model).filter(|(_, _, uri)| !uri.contains('{'));
    let refused: Vec<_> = with_fixed_uri.filter_map(|(handler, ..)| with_context(handler)).collect();
    let fix = keep_as_templates(context, refused.iter().map(|&(server, _)| server));
    for (server, parameter) in refused {
        let message = "a resource with a fixed URI may not take a `Context`, so the server does not start";
        let finding = Finding::error(Rule::StaticResourceContext, parameter.location(), message)
            .help("drop the parameter, or give the URI a `{variable}`");
        context.keep(Behaviour::StaticResourceContext, Subject::Server(server), finding.fix(fix.clone()));
    }
}

fn keep_as_templates<'a>(context: &Context<'a, '_>, servers: impl Iterator<Item = Instance<'a>>) -> Option<Fix> {
    let mut patch = context.patch();
    let bases = servers.flat_map(|server| context.model.server_class_names(server)).collect();
    let subclass = Subclass { name: "ResourceServer", adds_members: false, templates: &|_| vec![SUBCLASS.to_owned()] };
    patch.derive_server(bases, &subclass)?;
    Some(patch.safe())
}

/// Is the server of a subclass whose `resource` registers templates by itself?
fn adds_templates<'a>(model: &Model<'a>, server: Instance<'a>) -> bool {
    let mut overrides = model.server_subclasses(server).into_iter().flat_map(|class| class.bindings("resource"));
    overrides.any(|method| method.named_within("add_template").next().is_some())
}

/// 1.x listed a resource under the URI as `AnyUrl` spells it, and clients may have kept that.
fn check_spelling<'a>(context: &Context<'a, '_>, written: Node<'a>, uri: &str) {
    let mut patch = context.patch();
    match normalized(uri) {
        Some(normal) if normal == uri => return,
        Some(normal) if written.is(Kind::String) => patch.replace(written, quoted(written, &normal)),
        _ => {
            let class = patch.import(written, "pydantic", "AnyUrl");
            patch.wrap(written, format!("str({class}("), "))");
        }
    }
    let message = "1.x listed this URI in its normal form, under which the resource is no longer found";
    let finding = Finding::error(Rule::ResourceUri, written.location(), message);
    context.report(finding.help("write it as `str(AnyUrl(...))` gives it").fix(patch.safe()));
}

/// As `AnyUrl` spells it. `None` if that takes escaping or resolving, which is left to `AnyUrl` itself.
fn normalized(uri: &str) -> Option<String> {
    let needs_escape = |letter: char| !letter.is_ascii_graphic() || "\"<>`".contains(letter);
    let (scheme, rest) = uri.split_once(':')?;
    let scheme = scheme.to_ascii_lowercase();
    let Some(rest) = rest.strip_prefix("//") else {
        return rest.is_ascii().then(|| format!("{scheme}:{rest}"));
    };
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    if uri.contains(needs_escape) || path.split('/').any(|segment| [".", ".."].contains(&segment)) {
        return None;
    }
    let Some((_, usual_port)) = WEB_SCHEMES.iter().find(|(name, _)| *name == scheme) else {
        let is_bare_file_host = scheme == "file" && path.is_empty();
        return Some(format!("{scheme}://{authority}{}", if is_bare_file_host { "/" } else { path }));
    };
    let host = authority.strip_suffix(usual_port).unwrap_or(authority).to_ascii_lowercase();
    let slash = if path.starts_with('/') { "" } else { "/" };
    (!authority.contains('@')).then(|| format!("{scheme}://{host}{slash}{path}"))
}

#[cfg(test)]
mod tests {
    use super::normalized;

    #[test]
    fn uris_are_spelled_as_pydantic_does() {
        for (written, normal) in [
            ("https://Example.com", Some("https://example.com/")),
            ("http://example.com:80?q=1", Some("http://example.com/?q=1")),
            ("https://example.com/Path", Some("https://example.com/Path")),
            ("Tides://Brest", Some("tides://Brest")),
            ("file://notes.txt", Some("file://notes.txt/")),
            ("urn:tides:1", Some("urn:tides:1")),
            ("tides://ports/le havre", None),
            ("tides://ports/../brest", None),
        ] {
            assert_eq!(normalized(written).as_deref(), normal);
        }
    }
}
