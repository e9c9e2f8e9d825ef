//! `lowlevel-handler`: a 2.x handler that still counts on what the 1.x decorators did for it.

use std::cell::LazyCell;

use super::schemas;
use super::shapes::{self, Shape};
use crate::finding::{Finding, Safety};
use crate::python::model::{Handler, HandlerKind, Model, Value};
use crate::python::rules::Context;
use crate::python::rules::exceptions::Escapes;
use crate::python::sdk::{self, Decorator, Type};
use crate::python::syntax::{Kind, Node, Passing, Role, conditions};
use crate::rule::Rule;

/// A call of one of these checks values, or hands them to a server that does.
const CHECKERS: [&str; 8] = [
    "call_tool",
    "isinstance",
    "iter_errors",
    "model_validate",
    "parse_obj",
    "validate",
    "validate_json",
    "validate_python",
];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let escapes = Escapes::new(model);
    let input_schemas = LazyCell::new(|| Vec::from_iter(schemas::input_schemas(model).into_iter().flatten()));
    let strict_schema =
        LazyCell::new(|| input_schemas.iter().copied().find(|&schema| schemas::may_refuse(model, schema)));
    let mut lists_schemas_as_written = false;
    for handler in model.handlers().iter().filter(|handler| is_native(handler) && !model.is_test(handler.site)) {
        let HandlerKind::LowLevel(name) = handler.kind else { continue };
        let Some(decorator) = Decorator::named(name) else { continue };
        if !check_signature(context, handler) {
            continue;
        }
        check_results(context, handler.function, decorator);
        lists_schemas_as_written |= name == "list_tools" && !sets_schemas(model, handler.function);
        // The handlers that a fix has just written do what 1.x did.
        if context.origin.is_migrating() {
            continue;
        }
        if ["call_tool", "get_prompt", "read_resource"].contains(&name) {
            check_errors(context, &escapes, handler.function, name);
        }
        let arguments = reads_of_arguments(handler.function);
        arguments.iter().for_each(|&read| check_none(context, read));
        if name == "call_tool" && !arguments.is_empty() && !checks_values(model, handler.function) {
            strict_schema.iter().for_each(|&schema| context.report(unchecked(handler.function, schema)));
        }
    }
    if lists_schemas_as_written {
        for schema in input_schemas.iter().filter(|&&schema| schemas::lacks_type(schema)) {
            let message = "mcp 2 refuses the whole list of tools, since this schema has no `type`";
            context.report(
                Finding::error(Rule::LowlevelHandler, schema.location(), message).help("add `\"type\": \"object\"`"),
            );
        }
    }
}

fn is_native(handler: &Handler) -> bool {
    handler.server.of == Type::Server && Decorator::named(handler.registration.callee_name()).is_none()
}

/// False if the handler cannot be called.
fn check_signature<'a>(context: &Context<'a, '_>, handler: &Handler<'a>) -> bool {
    let function = handler.function;
    let is_given_as_written = handler.site.name() == function.name() && function.decorators().next().is_none();
    let takes_any = function.parameters().any(|parameter| parameter.passing() == Passing::Args);
    let parameters: Vec<_> = positional_parameters(function).collect();
    let is_old = parameters.len() < 2 || is_used_as_name(parameters[0]);
    if is_old && is_given_as_written && !takes_any {
        let message = "a handler is given `(ctx, params)` in mcp 2, so every request to this one fails";
        let finding = Finding::error(Rule::LowlevelHandler, function.name_location(), message);
        context.report(finding.help("take `ctx` and `params`, and read `params.name` and the like"));
    }
    !is_old
}

fn is_used_as_name(parameter: Node) -> bool {
    let is_compared_to_text =
        |read: Node| read.parent().is(Kind::Compare) && read.parent().children().any(|side| side.is(Kind::String));
    parameter.annotation().is_some_and(|annotation| annotation.text() == "str")
        || parameter.reads().any(is_compared_to_text)
}

fn positional_parameters(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parameters = function.parameters().skip(usize::from(function.takes_self()));
    parameters.filter(|parameter| parameter.passing() == Passing::Positional)
}

fn check_results<'a>(context: &Context<'a, '_>, function: Node<'a>, decorator: &Decorator) {
    let Some(result) = decorator.result.filter(|_| function.decorators().next().is_none()) else { return };
    for value in function.returned_values() {
        if matches!(shapes::written(value), Some(Shape::Items | Shape::Pair | Shape::Text | Shape::Bytes)) {
            let message = "mcp 2 no longer makes a result of this, so the request fails";
            context.report(
                Finding::error(Rule::LowlevelHandler, value.location(), message).help(format!("return a `{result}`")),
            );
        }
    }
}

fn check_errors<'a>(context: &Context<'a, '_>, escapes: &Escapes<'a, '_>, function: Node<'a>, name: &str) {
    let raises = escapes.raises_from(&[function]);
    let raised = raises
        .iter()
        .filter(|raise| !raise.is_any(&["MCPError", "UrlElicitationRequiredError"]))
        .map(|raise| raise.statement);
    let is_of_library = |place: &Node<'a>| {
        let is_external = |callee: &Value| match *callee {
            Value::External(path) => !sdk::is_sdk_path(path) && place.parent().is(Kind::Await),
            Value::Member(object, _) => object.of.external_path().is_some(),
            _ => false,
        };
        context.model.values_of(place.callee()).iter().any(is_external)
    };
    let crashes = if name == "call_tool" && !function.executed().any(|node| node.is(Kind::Try)) {
        escapes.crashes_from(&[function])
    } else {
        Vec::new()
    };
    let Some(place) = raised.chain(crashes.into_iter().filter(is_of_library)).next() else { return };
    let (message, help) = match name {
        "call_tool" => (
            "an exception here fails the request as \"Internal server error\", where 1.x told the model why",
            "catch it in the handler, and return `CallToolResult(content=[TextContent(text=...)], is_error=True)`",
        ),
        _ => (
            "the client is told \"Internal server error\", and no longer this text",
            "raise `MCPError(INVALID_PARAMS, ...)`",
        ),
    };
    context.report(Finding::warning(Rule::HiddenException, place.location(), message).help(help));
}

/// Each `params.arguments` in a handler.
fn reads_of_arguments(function: Node<'_>) -> Vec<Node<'_>> {
    let reads = positional_parameters(function).nth(1).into_iter().flat_map(Node::reads);
    reads
        .filter_map(Node::attribute)
        .filter(|attribute| attribute.name() == "arguments" && !attribute.is_stored())
        .collect()
}

fn check_none<'a>(context: &Context<'a, '_>, arguments: Node<'a>) {
    let variable = arguments.assigned_to().filter(|target| target.is(Kind::Name) && target.variable().count() == 1);
    let mut reads = variable.into_iter().flat_map(Node::reads).chain([arguments]);
    if !reads.any(|read| needs_a_dict(read) && !is_tested_before(read)) {
        return;
    }
    let mut patch = context.patch();
    if variable.is_some() {
        patch.wrap(arguments, "", " or {}")
    } else {
        patch.wrap(arguments, "(", " or {})")
    }
    let message = "this is `None` when a client sends no arguments, and the request then fails";
    let finding = Finding::warning(Rule::LowlevelHandler, arguments.location(), message);
    context.report(finding.help(format!("write `{} or {{}}`", arguments.text())).fix(patch.fix(Safety::Unsafe)));
}

fn needs_a_dict(read: Node) -> bool {
    let is_unpacked = read.role() == Role::Spread || read.parent().is(Kind::Keyword) && read.parent().name().is_empty();
    let is_searched =
        read.parent().is(Kind::Compare) && read.parent().operator().ends_with("in") && read.next_sibling().is_none();
    read.role() == Role::Object || is_unpacked || is_searched
}

/// By an `if`, an `assert`, or an earlier operand of `and` or `or`.
fn is_tested_before(read: Node) -> bool {
    let is_test_of_it = |node: Node| node.text() == read.text() && node != read && !needs_a_dict(node);
    let operations = read.local_ancestors().filter(|outer| outer.is(Kind::BooleanOperation));
    let assertions = read.owner().executed().filter(|node| node.is(Kind::Assert) && *node < read);
    let mut tests = conditions(read).into_iter().map(|(test, _)| test).chain(operations).chain(assertions);
    tests.any(|test| test.descendants().any(is_test_of_it))
}

/// Does the handler, or anything that it calls, check values against a schema, a model or a type?
fn checks_values<'a>(model: &Model<'a>, handler: Node<'a>) -> bool {
    let is_pydantic = |value: Value<'a>| match value {
        Value::Class(class) => {
            model.lineage(class).iter().filter_map(|base| base.path()).any(|path| sdk::is_within(path, "pydantic"))
        }
        _ => false,
    };
    let is_check = |call: Node<'a>| {
        CHECKERS.contains(&call.callee_name()) || model.values_of(call.callee()).into_iter().any(is_pydantic)
    };
    let functions = model.reach([handler], |_| true).functions;
    functions.into_iter().flat_map(Node::executed).filter(|node| node.is(Kind::Call)).any(is_check)
}

fn sets_schemas<'a>(model: &Model<'a>, handler: Node<'a>) -> bool {
    let functions = model.reach([handler], |_| true).functions;
    functions
        .into_iter()
        .flat_map(|function| function.named_within("input_schema"))
        .any(|mention| mention.is(Kind::Attribute))
}

fn unchecked(handler: Node, schema: Node) -> Finding {
    let message = "mcp 2 does not check a tool's arguments against its schema, and this handler does not either";
    Finding::warning(Rule::LowlevelHandler, handler.name_location(), message)
        .label(schema.location(), "1.x refused arguments that break this")
        .help("call `jsonschema.validate(arguments, schema)`, and return its error as a result with `is_error=True`")
}
