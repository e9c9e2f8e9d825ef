//! Makes an exception one that the SDK shows, where nobody but the SDK can tell the difference.

use rustc_hash::FxHashSet;

use super::Channel;
use super::escape::{Flow, Raise};
use crate::python::model::{HandlerKind, Model, Value};
use crate::python::patch::{Patch, reindented};
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{File, Kind, Node, Role};

pub fn fix<'a, 'm>(
    context: &Context<'a, 'm>,
    flow: &Flow<'a, '_>,
    channel: &Channel,
    raise: &Raise<'a>,
) -> Option<Patch<'a, 'm>> {
    let (model, mut patch, made) = (context.model, context.patch(), raise.made?);
    if let [Value::Class(class)] = model.values(made.callee()?) {
        return add_base(&mut patch, channel, raise, *class).map(|()| patch);
    }
    let message = message(model, raise, made)?;
    if !imports_sdk(model, made.file) || !only_the_server_sees(model, flow, channel, raise) {
        return None;
    }
    let start = patch.spell(made, channel.replacement);
    if message.parent() == made && message.role() == Role::Argument && made.children().count() == 2 {
        patch.add(made.file.source.at(made.start()..made.name_location().range.start + 1).replace(start));
    } else {
        let text = reindented(message).replace('\n', &format!("\n{}", made.indentation()));
        let has_long_string = message.descendants().any(|it| it.text().contains("\"\"\"") || it.text().contains("'''"));
        patch.replace(made, format!("{start}{})", if has_long_string { message.text() } else { &text }));
    }
    Some(patch)
}

/// The expression whose text is all that the exception says.
fn message<'a>(model: &Model<'a>, raise: &Raise<'a>, made: Node<'a>) -> Option<Node<'a>> {
    if model.constructed(made) == Some(Type::MCPError) {
        let data = made.argument("error", 0).filter(|it| it.callee_name() == "ErrorData");
        return data.unwrap_or(made).argument("message", 1);
    }
    let is_builtin = model.paths(made.callee()?).any(|path| path.starts_with("builtins."));
    // A `KeyError` shows its argument in quotes.
    made.positional(0).filter(|_| is_builtin && made.children().count() == 2 && !raise.is_any(&["KeyError"]))
}

/// A module that knows nothing of MCP should not be made to.
fn imports_sdk<'a>(model: &Model<'a>, file: &'a File) -> bool {
    let is_unconditional = |alias: Node<'a>| alias.parent().parent().is(Kind::Module);
    let imports = file.all(Kind::Alias).filter(|&alias| is_unconditional(alias));
    imports.into_iter().any(|alias| model.import_path(alias).is_some_and(|path| sdk::is_sdk_path(&path)))
        || model.handlers().iter().any(|it| std::ptr::eq(it.site.file, file) && it.site.function().is_none())
}

/// Does every way to this `raise` come from a handler of the channel's kind, with nothing that catches it?
fn only_the_server_sees<'a>(model: &Model<'a>, flow: &Flow<'a, '_>, channel: &Channel, raise: &Raise<'a>) -> bool {
    let (mut pending, mut seen) = (vec![raise.statement], FxHashSet::default());
    while let Some(site) = pending.pop() {
        let Some(function) = site.function().filter(|it| it.is(Kind::Function) && !model.is_test(*it)) else {
            return false;
        };
        let is_suppressed = site.local_ancestors().any(|it| {
            it.is(Kind::With) && it.children().any(|it| it.value().is_some_and(|it| it.callee_name() == "suppress"))
        });
        if is_suppressed || flow.catchers(site, &raise.classes).into_iter().any(|clause| !is_indifferent(clause)) {
            return false;
        }
        if !seen.insert(function) {
            continue;
        }
        let (handlers, references) = (model.handlers_of(function), model.references(function));
        let is_registration = |node: Node<'a>| handlers.iter().any(|handler| handler.site == node);
        let is_plain =
            function.decorators().all(|it| is_registration(it) || ["staticmethod", "classmethod"].contains(&it.name()));
        let is_unexplained =
            model.named(function.name()).any(|it| it.is(Kind::Attribute) && model.values(it).is_empty());
        let is_called = !handlers.is_empty() || !references.is_empty();
        if !is_plain || is_unexplained || !is_called || handlers.iter().any(|it| it.kind != channel.kind) {
            return false;
        }
        for reference in references.into_iter().filter(|&it| !is_registration(it)) {
            let Some(call) = reference.call() else { return false };
            pending.push(call);
        }
    }
    true
}

/// Does this clause catch everything, and never look at the class of what it caught?
fn is_indifferent(clause: Node) -> bool {
    let catches_all = clause.child(Role::Caught).is_none_or(|it| it.name() == "Exception");
    let is_text = |read: Node| {
        read.parent().callee_name() == "str"
            || read.parent().is(Kind::Raise)
            || read.parent().is(Kind::FString) && !read.parent().text().contains("!r")
    };
    catches_all && (clause.name().is_empty() || clause.reads().filter(|&read| clause.contains(read)).all(is_text))
}

/// An exception class of the project's can be the SDK's too, and still be caught as before.
fn add_base<'a>(patch: &mut Patch<'a, '_>, channel: &Channel, raise: &Raise<'a>, class: Node<'a>) -> Option<()> {
    let model = patch.model;
    let root = model.own_lineage(class).last().filter(|it| it.arguments().count() == 1)?;
    let base = root.arguments().next().filter(|&it| model.paths(it).any(|path| path.starts_with("builtins.")))?;
    let is_caught = model.named(channel.shown[0]).any(|it| it.ancestors().any(|it| it.role() == Role::Caught));
    if channel.kind != HandlerKind::Tool || is_caught || raise.is_any(&["MCPError"]) || !imports_sdk(model, root.file) {
        return None;
    }
    let shown = patch.spell(root, channel.replacement.trim_end_matches('('));
    patch.replace(base, if base.name() == "Exception" { shown } else { format!("{}, {shown}", base.text()) });
    Some(())
}
