//! `root-model`: `ServerResult`, `JSONRPCMessage` and their kin are plain unions, which wrap nothing.

use crate::finding::{Finding, Fix};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for (wrapper, adapter) in sdk::WRAPPERS {
        for mention in model.sdk_mentions(wrapper.name()) {
            check_use(context, mention, wrapper.name(), adapter);
        }
    }
    let unions = model.sdk_mentions("ElicitationResult").into_iter();
    for union in unions.filter(|union| union.parent().callee_name() == "isinstance") {
        let members = ["Accepted", "Declined", "Cancelled"]
            .map(|action| format!("{{mcp.server.elicitation.{action}Elicitation}}"));
        let mut patch = context.patch();
        let spelled = patch.spell(union, &members.join(" | "));
        patch.replace(union, spelled);
        let message = "`ElicitationResult` is a type alias in mcp 2, which `isinstance` refuses";
        let finding = Finding::error(Rule::RootModel, union.location(), message);
        context.report(finding.help("test for the three classes that it stands for").fix(patch.safe()));
    }
    for target in model.named("patch").filter_map(|patch| patch.call()?.positional(0)) {
        check_patched(context, target);
    }
}

fn check_use<'a>(context: &Context<'a, '_>, mention: Node<'a>, wrapper: &str, adapter: &str) {
    let mut patch = context.patch();
    let finding =
        Finding::error(Rule::RootModel, mention.location(), format!("`{wrapper}` is a union in mcp 2, not a class"));
    let method = mention.attribute().and_then(|attribute| Some((attribute, adapter_method(attribute.name())?)));
    if let Some((attribute, method)) = method {
        let spelled = patch.import(mention, "mcp.types", adapter);
        patch.replace(attribute, format!("{spelled}.{method}"));
        context.report(finding.help(format!("use `{adapter}.{method}`")).fix(patch.safe()));
    } else if let Some(call) = mention.call() {
        let is_data = |given: Node<'a>| {
            context.model.values(given).iter().filter_map(|value| value.literal()).any(|display| display.is(Kind::Dict))
        };
        match call.argument("root", 0) {
            Some(inner) if !is_data(inner) => match passing_assignment(call, inner) {
                Some((assignment, value)) => {
                    patch.add(call.file.source.at(assignment.start()..value.start()).replace("return "));
                    patch.add(call.file.source.at(assignment.end()..call.parent().end()).delete());
                }
                None => unwrap(&mut patch, call, inner),
            },
            given => {
                let validate = patch.import(mention, "mcp.types", adapter) + ".validate_python";
                let fields =
                    given.map_or_else(|| format!("dict{}", call.name_location().text()), |data| data.text().to_owned());
                patch.replace(call, format!("{validate}({fields})"));
            }
        }
        context.report(finding.help("pass the message itself").fix(patch.safe()));
    } else if mention.role() == Role::Callee || mention.parent().is(Kind::Class) {
        context.report(finding.help("name the class of the message itself"));
    }
}

/// For `result = f()` and then `return ServerResult(result)`: that assignment and its value, which can be returned as
/// it is.
fn passing_assignment<'a>(call: Node<'a>, inner: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let (returning, variable) = (call.parent().only(Kind::Return)?, inner.sole_binding()?);
    let assignment =
        returning.previous_sibling().filter(|before| before.is(Kind::Assign) && *before == variable.parent())?;
    let (text, value) = (call.file.text(), assignment.value()?);
    let is_plain = text[variable.end()..value.start()].trim() == "=" && variable.start() == assignment.start();
    let has_comment = text[assignment.end()..returning.end()].contains('#');
    (is_plain && !has_comment && variable.is_local() && variable.reads().count() == 1).then_some((assignment, value))
}

fn adapter_method(of_class: &str) -> Option<&'static str> {
    match of_class {
        "model_validate" | "parse_obj" => Some("validate_python"),
        "model_validate_json" | "parse_raw" => Some("validate_json"),
        "model_json_schema" => Some("json_schema"),
        _ => None,
    }
}

/// `patch("mcp.types.JSONRPCMessage.model_validate_json")`, by whichever module's name for the class.
fn check_patched(context: &Context, target: Node) -> Option<()> {
    let (class, method) = target.string()?.rsplit_once('.')?;
    let (wrapper, adapter) = sdk::WRAPPERS.into_iter().find(|(wrapper, _)| class.ends_with(&format!(".{wrapper}")))?;
    let new = format!("mcp.types.{adapter}.{}", adapter_method(method)?);
    let finding =
        Finding::error(Rule::RootModel, target.location(), format!("`{wrapper}` is a union in mcp 2, not a class"));
    let is_of_sdk = sdk::is_sdk_path(class) || !context.model.sdk_mentions(wrapper.name()).is_empty();
    is_of_sdk.then(|| {
        context.report(finding.help(format!("patch `{new}`")).fix(Fix::safe([target.name_location().replace(new)])))
    })
}

fn unwrap(patch: &mut Patch, call: Node, inner: Node) {
    let (source, code) = (&call.file.source, inner.text());
    let [before, after] = [call.start()..inner.start(), inner.end()..call.end()].map(|range| source.at(range));
    let lines = [&before, &after].into_iter().flat_map(|around| around.text().lines());
    let comments = lines.filter_map(|line| line.find('#').map(|start| &line[start..]));
    let comments: String = comments.map(|comment| format!("{comment}\n{}", inner.indentation())).collect();
    let (from, to) = (format!("\n{}", inner.indentation()), format!("\n{}", call.indentation()));
    if !comments.is_empty() {
        patch.replace(call, format!("({from}{comments}{code}{to})"));
    } else if !inner.is_atom() {
        patch.replace(call, format!("({code})"));
    } else if from != to && code.contains('\n') && !code.contains("\"\"\"") && !code.contains("'''") {
        patch.replace(call, code.replace(&from, &to));
    } else {
        patch.add(before.delete());
        patch.add(after.delete());
    }
}
