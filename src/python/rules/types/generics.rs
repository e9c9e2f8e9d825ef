//! `type-parameters`: the contexts lost their session parameter, and `Server` its request parameter.

use crate::finding::{Finding, Safety, Severity};
use crate::python::model::{HandlerKind, Model};
use crate::python::renames;
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for subscript in model.all(Kind::Subscript) {
        let Some((class, key)) = subscript.object().zip(subscript.child(Role::Key)) else { continue };
        if !class.name().starts_with(char::is_uppercase) {
            continue;
        }
        let Some(path) = model.paths(class).find(|path| sdk::is_sdk_path(path)) else { continue };
        let given: Vec<_> = if key.is(Kind::Tuple) { key.children().collect() } else { vec![key] };
        let Some(&first) = given.first() else { continue };
        let is_old_class = renames::change(path).is_some();
        let has_session = given.len() > 2 || is_session(model, first) || is_old_class && given.len() == 2;
        let (kept, fails) = match sdk::type_of(path) {
            Type::ClientRequestContext => (&given[..0], true),
            Type::RequestContext if first.name() == "ClientSession" => (&given[..0], true),
            Type::Context | Type::RequestContext if has_session => (&given[1..], given.len() > 2),
            Type::Server if given.len() > 1 => (&given[..1], true),
            _ => continue,
        };
        report(context, subscript, kept, fails);
    }
    let is_validated = |kind| matches!(kind, HandlerKind::Prompt | HandlerKind::Resource);
    let handlers = model.handlers().iter().filter(|handler| is_validated(handler.kind));
    let mut annotations = handlers.flat_map(|handler| handler.function.parameters()).filter_map(Node::annotation);
    // Earlier releases validate such a context into a copy that belongs to no request.
    if annotations.any(|annotation| is_typed_context(model, annotation)) {
        context.needs_minor(3);
    }
}

fn report<'a>(context: &Context<'a, '_>, subscript: Node<'a>, kept: &[Node<'a>], fails: bool) {
    let class = subscript.object().unwrap_or(subscript);
    let says_nothing = kept.iter().all(|parameter| parameter.is(Kind::None) || parameter.name() == "Any");
    let texts: Vec<_> = kept.iter().map(|parameter| parameter.text()).collect();
    let brackets = if says_nothing { String::new() } else { format!("[{}]", texts.join(", ")) };
    let mut patch = context.patch();
    patch.add(subscript.file.source.at(class.end()..subscript.end()).replace(&brackets));
    let severity = if fails { context.severity_of_change() } else { Severity::Warning };
    let safety = if context.origin.is_migrating() { Safety::Safe } else { Safety::Unsafe };
    let message = format!("`{}` takes fewer type parameters in mcp 2", class.name());
    let finding = Finding::new(Rule::TypeParameters, severity, subscript.location(), message);
    context.report(finding.help(format!("write `{}{brackets}`", class.name())).fix(patch.fix(safety)));
}

fn is_session<'a>(model: &Model<'a>, parameter: Node<'a>) -> bool {
    let types = model.annotated(parameter).into_iter().flat_map(|value| model.instances(value));
    types
        .into_iter()
        .any(|instance| [Type::ServerSession, Type::ServerSessionT, Type::ClientSession].contains(&instance.of))
}

fn is_typed_context<'a>(model: &Model<'a>, annotation: Node<'a>) -> bool {
    let mut parts = model.sole_value(annotation).unwrap_or(annotation).descendants();
    parts.any(|part| {
        part.is(Kind::Subscript) && part.object().is_some_and(|class| model.names_sdk(class, Type::Context))
    })
}
