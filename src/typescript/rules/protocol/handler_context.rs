//! Gets at the context of a handler, for a fix that needs it.

use crate::typescript::model::Model;
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

/// The name of the handler's context parameter, which is added if the handler lacks it.
/// `None` if the handler takes it apart, or other code calls the handler.
pub fn context_name<'a>(model: &Model<'a>, patch: &mut Patch<'_, 'a>, handler: Node<'a>) -> Option<String> {
    let mut positions = model.registrations_of(handler).map(|registration| registration.context_index);
    let position = positions.next()??;
    let parameters = Vec::from_iter(handler.parameters());
    let has_rest = parameters.iter().any(|parameter| parameter.is(Kind::FormalParameterRest));
    if has_rest || positions.any(|other| other != Some(position)) || model.callers(handler).next().is_some() {
        return None;
    }
    if let Some(parameter) = parameters.get(position) {
        let has_own_type = parameter.annotation().is_some_and(|written| written.is(Kind::TSTypeLiteral));
        return Some(parameter.pattern()?.only(Kind::BindingIdentifier).filter(|_| !has_own_type)?.text().to_owned());
    }
    let name = unused_name(handler, &["ctx", "context", "mcpContext"])?;
    // A function that is written where it is registered gets its types from there.
    let needs_types = handler.file.is_typescript && handler.passed_to().is_none();
    let unread = ["_args", "_variables"][parameters.len()..position].iter();
    let mut added =
        Vec::from_iter(unread.map(|name| if needs_types { format!("{name}: unknown") } else { name.to_string() }));
    added.push(match needs_types {
        true => format!("{name}: {}", patch.import_type(handler, sdk::SERVER, "ServerContext")),
        false => name.to_owned(),
    });
    let (list, added) = (handler.child(Kind::FormalParameters)?, added.join(", "));
    match parameters.last() {
        None => patch.replace_range(list.file, list.end() - 1..list.end() - 1, added),
        Some(&last) if list.text().starts_with('(') => patch.insert_after(last, format!(", {added}")),
        Some(&only) => patch.replace(only, format!("({}, {added})", only.text())),
    }
    Some(name.to_owned())
}

/// The first of these names that the function does not use.
pub fn unused_name(function: Node, names: &[&'static str]) -> Option<&'static str> {
    let is_variable = |node: &Node| matches!(node.kind(), Kind::IdentifierReference | Kind::BindingIdentifier);
    names.iter().copied().find(|name| !function.descendants().filter(is_variable).any(|used| used.text() == *name))
}
