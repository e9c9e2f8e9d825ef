//! `error-constructor`: `MCPError` takes a code and a message, where `McpError` took an `ErrorData`.

use crate::finding::{Edit, Finding, Fix, Safety};
use crate::python::model::{Access, Model};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const PARTS: [&str; 3] = ["code", "message", "data"];

pub fn check(context: &Context) {
    let model = context.model;
    for call in model.constructions(Type::MCPError) {
        check_call(context, call, 0);
    }
    for method in model
        .named("__init__")
        .filter(|method| method.object().is_some_and(|class| model.names_sdk(class, Type::MCPError)))
    {
        method.call().into_iter().for_each(|call| check_call(context, call, 1));
    }
    for access in PARTS.into_iter().flat_map(|part| model.accesses_of(Type::MCPError, part)) {
        if access.node.is_stored() {
            check_store(context, access);
        }
    }
    for access in model.accesses_of(Type::MCPError, "args").into_iter().filter(|_| context.origin.is_migrating()) {
        let first = access
            .node
            .parent_as(Role::Object)
            .filter(|subscript| subscript.child(Role::Key).is_some_and(|index| index.text() == "0"));
        if let Some(first) = first {
            let fix = Fix::safe([first.location().replace(format!("{}.error.message", access.object.text()))]);
            let message = "the first of an `MCPError`'s `args` is its code in mcp 2, not its message";
            let finding = Finding::error(Rule::ErrorConstructor, first.location(), message);
            context.report(finding.help("read `.error.message`").fix(fix));
        }
    }
}

/// `skipped` arguments come before the error's own: `self`, in `McpError.__init__(self, ...)`.
fn check_call<'a>(context: &Context<'a, '_>, call: Node<'a>, skipped: usize) {
    let Some(given) = call.argument("error", skipped) else { return };
    if call.children_as(Role::Argument).count() != skipped + 1 {
        return;
    }
    let (model, mut patch) = (context.model, context.patch());
    let argument = given.parent().only(Kind::Keyword).unwrap_or(given);
    if given.is(Kind::FString) || model.constant(given).is_some() || given.callee_name() == "str" {
        let code = patch.import(call, "mcp.types", "INTERNAL_ERROR");
        patch.replace(argument, format!("code={code}, message={}", given.text()));
        let message = "this fails with another exception, on mcp 1 too: a message alone does not make an `MCPError`";
        let finding = Finding::warning(Rule::ErrorConstructor, call.location(), message);
        return context.report(finding.help("pass `code=` and `message=`").fix(patch.fix(Safety::Unsafe)));
    }
    let mut is_fixed = true;
    if is_plain_error_data(model, given) {
        patch.add(unwrapped(call, argument, given));
    } else if call.callee_name() != "__init__" {
        patch.add(call.name_location().insert_before(".from_error_data"));
    } else if given.descendants().all(|part| matches!(part.kind(), Kind::Name | Kind::Attribute)) {
        let mut list = List::of(call);
        list.remove(argument);
        for part in PARTS {
            list.push(format!("{part}={}.{part}", given.text()));
        }
        patch.add(list.edit());
    } else {
        is_fixed = false;
    }
    let message = "`MCPError` takes a code and a message in mcp 2, not an `ErrorData`";
    let finding = Finding::error(Rule::ErrorConstructor, call.callee().unwrap_or(call).location(), message);
    let help = "pass `code=`, `message=` and `data=`, or call `MCPError.from_error_data(...)`";
    context.report(finding.help(help).fix(is_fixed.then(|| patch.safe())));
}

fn is_plain_error_data<'a>(model: &Model<'a>, given: Node<'a>) -> bool {
    let is_sdk_class =
        |class: Node<'a>| model.paths(class).any(|path| sdk::is_sdk_path(path) && path.ends_with(".ErrorData"));
    given.callee().is_some_and(is_sdk_class)
        && given
            .children_as(Role::Argument)
            .all(|argument| argument.is(Kind::Keyword) && PARTS.contains(&argument.name()))
}

/// The inner call's arguments in the place of that call, laid out as they were.
fn unwrapped<'a>(call: Node<'a>, argument: Node<'a>, inner: Node<'a>) -> Edit {
    let (outer, parentheses) = (call.name_location(), inner.name_location());
    let (before, after) =
        (&call.file.text()[outer.range.start..inner.start()], &call.file.text()[inner.end()..outer.range.end]);
    let head = before.lines().next().filter(|line| line.contains('#')).unwrap_or("(");
    let loses_comment = after.contains('#') || before[head.len()..].contains('#');
    let is_alone = call.children_as(Role::Argument).count() == 1;
    let has_long_string = inner.text().contains("\"\"\"") || inner.text().contains("'''");
    if is_alone && !loses_comment && parentheses.text().starts_with("(\n") {
        let (from, to) = (inner.indentation(), call.file.source.indentation_at(outer.range.start));
        let text = &parentheses.text()[1..];
        let text =
            if has_long_string { text.to_owned() } else { text.replace(&format!("\n{from}"), &format!("\n{to}")) };
        return outer.replace(format!("{head}{text}"));
    }
    let inside = &parentheses.text()[1..parentheses.text().len() - 1];
    argument.location().replace(if inside.contains('#') { inside } else { inside.trim().trim_end_matches(',') })
}

/// `code`, `message` and `data` are properties now, with no setter.
fn check_store<'a>(context: &Context<'a, '_>, access: Access<'a>) {
    let (model, store) = (context.model, access.node);
    let class = store.function().and_then(Node::class);
    if class.is_some_and(|class| {
        model.own_lineage(class).any(|base| base.bindings(access.name).any(|binding| binding.assigned().is_some()))
    }) {
        return;
    }
    let repeats_argument = store.assigned().is_some_and(|value| {
        let mut keywords = store.owner().named_within(access.name).filter(|node| node.is(Kind::Keyword));
        keywords.any(|keyword| {
            keyword.parent().callee_name() == "__init__" && keyword.value().map(Node::text) == Some(value.text())
        })
    });
    let mut patch = context.patch();
    patch.remove_statement(store.statement());
    let message = format!("`{}` is a read-only property of `MCPError` in mcp 2", access.name);
    let help = format!("pass it to `super().__init__`, set `.error.{}`, or use another name", access.name);
    let finding = Finding::error(Rule::ErrorConstructor, store.location(), message).help(help);
    context.report(finding.fix(repeats_argument.then(|| patch.safe())));
}
