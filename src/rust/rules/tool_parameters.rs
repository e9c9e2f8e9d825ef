//! `rmcp-macro-syntax`, for the parameters of rmcp 0.1: `#[tool(aggr)]` and `#[tool(param)]`.

use crate::finding::{Edit, Finding};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, layout};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const PARAMETERS: &str = "handler::server::wrapper::Parameters";

pub fn check(context: &Context) {
    let model = context.model;
    context.report_all(model.functions_marked("tool").filter_map(|function| parameters(model, function)));
}

fn parameters<'a>(model: &Model<'a>, function: Node<'a>) -> Option<Finding> {
    let all = function.parameters();
    let marked: Vec<_> = all.iter().copied().filter(|parameter| parameter.attribute("tool").is_some()).collect();
    let (first, last) = (*marked.first()?, *marked.last()?);
    let finding = Finding::error(
        Rule::RmcpMacroSyntax,
        first.attribute("tool")?.location(),
        "a tool now takes its arguments as one `Parameters<T>`",
    );
    let position = all.iter().position(|&parameter| parameter == first)?;
    let is_adjacent = all[position..position + marked.len()] == marked[..];
    let mut patch = Patch::at(model, function);
    let wrapper = patch.name(PARAMETERS);
    let is_one_struct = first.attribute("tool")?.mentions(&["aggr"]);
    let (pattern, name) = match is_one_struct {
        true => (layout::code(first.pattern()?), first.declared_type()?.text().to_owned()),
        false => {
            let name = struct_name(model, function);
            patch.add(arguments_struct(model, function, &name, &marked));
            let bindings: Vec<_> = marked.iter().filter_map(|parameter| Some(parameter.pattern()?.text())).collect();
            (format!("{name} {{ {} }}", bindings.join(", ")), name)
        }
    };
    let code = layout::rendered(first, &format!("{wrapper}({pattern}): {wrapper}<{name}>"));
    patch.add([first.at(first.start()..last.end()).replace(code)]);
    let mut is_reachable = true;
    for call in calls_of(model, function) {
        let arguments = call.arguments();
        let given = arguments.get(position..position + marked.len())?;
        let mut caller = Patch::at(model, call);
        patch.add([given[0].location().insert_before(format!("{}(", caller.name(PARAMETERS)))]);
        if !is_one_struct {
            let module = model.path_between(call, function);
            is_reachable &= module.is_some();
            patch.add([given[0].location().insert_before(format!("{}{name} {{ ", module.unwrap_or_default()))]);
            let labels = given
                .iter()
                .zip(&marked)
                .filter_map(|(argument, parameter)| Some((argument, parameter.pattern()?.name())));
            patch.add(
                labels
                    .filter(|(argument, label)| argument.text() != *label)
                    .map(|(argument, label)| argument.location().insert_before(format!("{label}: "))),
            );
        }
        patch.add(caller.safe([given.last()?.location().insert_after(if is_one_struct { ")" } else { " })" })])?.edits);
    }
    let fix =
        patch.safe([]).filter(|_| is_adjacent && is_reachable && (is_one_struct || function.enclosing(IMPL).is_some()));
    let help = "derive `Deserialize` and `JsonSchema` for a struct of the arguments, and take \
        `Parameters(arguments): Parameters<ThatStruct>`";
    Some(finding.help(help).fix(fix))
}

/// A call in a test, on a value of unknown type, counts too if no other function has the name.
fn calls_of<'a>(model: &Model<'a>, tool: Node<'a>) -> Vec<Node<'a>> {
    let has_unique_name = model.declared(FN, tool.name()).len() == 1;
    let is_likely = |call: Node<'a>| {
        let is_untyped = call.expression().is_some_and(|receiver| model.type_of(receiver).is_none());
        has_unique_name && is_untyped && model.is_test(call) && call.arguments().len() == tool.parameters().len()
    };
    let calls = model.named_anywhere(tool.name()).filter(|call| call.is(METHOD_CALL_EXPR));
    calls.filter(|&call| model.callee(call).map_or_else(|| is_likely(call), |callee| callee == tool)).collect()
}

fn struct_name<'a>(model: &Model<'a>, function: Node<'a>) -> String {
    let words = function.name().trim_start_matches("r#").split('_').filter(|word| !word.is_empty());
    let stem: String =
        words.flat_map(|word| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))).collect();
    let owner = function.enclosing(IMPL).and_then(Node::declared_type).map_or("", Node::name);
    let has_namesake = model
        .functions_marked("tool")
        .any(|other| other != function && other.name() == function.name() && std::ptr::eq(other.file, function.file));
    let stem = if has_namesake { format!("{owner}{stem}") } else { stem };
    let names = ["Arguments", "Request", "ToolArguments"].map(|ending| format!("{stem}{ending}"));
    names.iter().find(|name| !function.file.root().mentions(&[name])).unwrap_or(&names[2]).clone()
}

/// The struct that the old macro made for itself, written below the impl block.
fn arguments_struct<'a>(model: &Model<'a>, function: Node<'a>, name: &str, parameters: &[Node<'a>]) -> Option<Edit> {
    let block = function.enclosing(IMPL)?;
    let mut patch = Patch::at(model, function);
    let (mut derives, mut lines) = (Vec::new(), Vec::new());
    for (library, derive) in [("serde", "Deserialize"), ("schemars", "JsonSchema")] {
        let is_direct = model.package(function).is_some_and(|package| package.dependency(library).is_some());
        let path = if is_direct { library.to_owned() } else { patch.path(library) };
        derives.push(format!("{path}::{derive}"));
        lines.extend((!is_direct).then(|| format!("#[{library}(crate = \"{path}\")]")));
    }
    lines.insert(0, format!("#[derive({})]", derives.join(", ")));
    let mut fields = Vec::new();
    for parameter in parameters {
        fields.extend(
            parameter
                .file
                .comments(parameter.range())
                .iter()
                .map(|comment| parameter.at(comment.clone()).text().to_owned()),
        );
        fields.extend(parameter.children_of(ATTR).filter(|attribute| attribute.name() != "tool").map(layout::code));
        fields.push(format!("pub {}: {},", parameter.pattern()?.name(), layout::code(parameter.declared_type()?)));
    }
    let visibility = function.child(VISIBILITY).map_or(String::new(), |visibility| format!("{} ", visibility.text()));
    lines.push(layout::block(&format!("{visibility}struct {name} {{"), &fields, "}"));
    Some(block.location().insert_after(layout::rendered(block, &format!("\n\n{}", lines.join("\n")))))
}
