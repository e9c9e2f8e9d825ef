//! `new-type-error`: code that runs as before, and that mypy refuses with the types of 2.x.

use super::direct_calls::uses_of;
use crate::finding::{Finding, Fix, Location};
use crate::python::model::{Handler, Model};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const IGNORE: &str = "type: ignore[";
const OLD_CODE: &str = "arg-type";
const NEW_CODE: &str = "call-overload";
const DICT_METHODS: [&str; 7] = ["get", "items", "keys", "pop", "setdefault", "update", "values"];

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.is_migrating() {
        return;
    }
    let report = |place: Location, message: &str, help: &str, fix: Option<Fix>| {
        context.report(Finding::warning(Rule::NewTypeError, place, message).help(help).fix(fix));
    };
    for code in model.method_calls(Type::MCPServer, "run").into_iter().filter_map(|call| outdated_code(model, call)) {
        let fix = Fix::safe([code.clone().replace(NEW_CODE)]);
        let message = format!("`run()` is now overloaded, so mypy reports this line as `{NEW_CODE}`");
        report(code, &message, "ignore that code", Some(fix));
    }
    for read in model.named("lifespan_context").filter(|&read| is_taken_for_a_dict(model, read)) {
        let message = "with a bare `Context`, mypy now takes this for a `dict`";
        report(
            read.name_location(),
            message,
            "cast it, or write `Context[YourClass]`",
            Some(as_any(context.patch(), read)),
        );
    }
    let mut variables: Vec<_> = model.handlers().iter().filter_map(|handler| loop_variable(model, handler)).collect();
    variables.sort_unstable();
    variables.dedup();
    for variable in variables {
        let message = "mypy finds no common type for these functions, which the server's decorators now need";
        report(variable.location(), message, "declare the variable as `Any`", declare(context.patch(), variable));
    }
}

/// In a `type: ignore` comment on a call of `run`, the code that mypy no longer reports.
fn outdated_code<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Location> {
    // For a union of literals, mypy still picks one overload and reports the argument.
    call.argument("transport", 0).filter(|&given| model.promised_literals(given).is_none())?;
    let source = &call.file.source;
    let rest_of_line = source.text().get(call.end()..source.line_at(call.start()).end)?;
    let (before, rest) = rest_of_line.split_once(IGNORE)?;
    let (codes, _) = rest.split_once(']')?;
    let start = call.end() + before.len() + IGNORE.len() + codes.find(OLD_CODE)?;
    Some(source.at(start..start + OLD_CODE.len()))
}

/// For `ctx.request_context.lifespan_context`, which was `Any` where `ctx` is a `Context` with no type parameter.
fn is_taken_for_a_dict<'a>(model: &Model<'a>, read: Node<'a>) -> bool {
    let Some(variable) = read.object().filter(|request| request.name() == "request_context").and_then(Node::object)
    else {
        return false;
    };
    let is_bare_context = |class: Node<'a>| {
        model.names_sdk(class, Type::Context) && !class.is(Kind::Subscript) && class.role() != Role::Object
    };
    let mut annotations = variable.variable().filter_map(|binding| binding.only(Kind::Parameter)?.annotation());
    let has_bare_context = annotations.any(|annotation| annotation.descendants().any(is_bare_context));
    has_bare_context && !read.is_stored() && !fits_a_dict(read)
}

fn fits_a_dict(value: Node) -> bool {
    let names_dict =
        |annotation: Node| annotation.descendants().any(|part| ["Any", "Dict", "dict"].contains(&part.name()));
    if let Some(annotation) = value.parent().only(Kind::Assign).and_then(Node::annotation) {
        return names_dict(annotation);
    }
    uses_of(value).into_iter().all(|used| match used.parent().kind() {
        Kind::Attribute => DICT_METHODS.contains(&used.parent().name()),
        Kind::Return => used.owner().annotation().is_none_or(names_dict),
        Kind::Call => ["cast", "getattr", "hasattr", "isinstance"].contains(&used.parent().callee_name()),
        Kind::Assign | Kind::Keyword => false,
        _ => true,
    })
}

/// `Context[Any]` would do too, but pydantic cannot build that class in a file that `mcp run` loads.
fn as_any<'a>(mut patch: Patch<'a, '_>, read: Node<'a>) -> Fix {
    let any = patch.import(read, "typing", "Any");
    let is_declarable =
        |target: &Node| target.is_local() && target.variable().count() == 1 && target.parent().children().count() == 2;
    if let Some(variable) = read.assigned_to().filter(is_declarable) {
        patch.add(variable.location().insert_after(format!(": {any}")));
    } else {
        let cast = patch.import(read, "typing", "cast");
        patch.wrap(read, format!("{cast}({any}, "), ")");
    }
    patch.safe()
}

/// The `function` of `for function in [a, b]: mcp.tool()(function)`, if the parameters of `a` and `b` differ.
fn loop_variable<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Option<Node<'a>> {
    let site = handler.site.only(Kind::Name).filter(|site| site.parent().callee() == Some(handler.registration))?;
    let [variable] = site.variable().collect::<Vec<_>>()[..] else { return None };
    let iterated = variable.assignment()?.only(Kind::For)?.value()?;
    let display = model.sole_value(iterated).unwrap_or(iterated);
    let is_undeclared = matches!(display.kind(), Kind::List | Kind::Tuple) && display.parent().annotation().is_none();
    let parameters_of = |function: Node<'a>| function.parameter_list().map(Node::text);
    let mut functions = model.values(site).iter().filter_map(|value| value.function());
    let differ = functions.any(|function| parameters_of(function) != parameters_of(handler.function));
    (handler.server.of == Type::MCPServer && is_undeclared && differ).then_some(variable)
}

/// mypy refuses such functions as a `Callable` too.
fn declare<'a>(mut patch: Patch<'a, '_>, variable: Node<'a>) -> Option<Fix> {
    let annotation = patch.import(variable, "typing", "Any");
    patch.insert_before(variable.statement(), &format!("{}: {annotation}", variable.name()))?;
    Some(patch.safe())
}
