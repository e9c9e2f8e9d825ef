//! `handler-override`: the server now passes more arguments to methods that a subclass may override.

use super::direct_calls::{NOW_A_RESULT, takes_a_sequence, uses_of};
use crate::finding::Finding;
use crate::python::model::{Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing};
use crate::rule::Rule;

/// These are given a context. With the number of arguments that each now gets.
const REQUEST_METHODS: [(&str, usize); 3] = [("call_tool", 3), ("read_resource", 2), ("get_prompt", 3)];
/// These are given the HTTP settings, by keyword.
const SERVING_METHODS: [&str; 4] = ["run_sse_async", "run_streamable_http_async", "sse_app", "streamable_http_app"];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let overrides = |name| model.named(name).filter(|&method| is_override(model, method));
    for (name, arguments) in REQUEST_METHODS {
        overrides(name).filter(|&method| !accepts(method, arguments)).for_each(|method| add_context(context, method));
        for store in replacements(context, name) {
            let message =
                format!("a replaced `{name}` now answers clients too, and is given a context as its last argument");
            let help = "1.x kept calling the original; accept `context` and pass it on, or remove this";
            context.report(Finding::error(Rule::HandlerOverride, store.location(), message).help(help));
        }
    }
    overrides("call_tool").for_each(|method| check_results(context, method));
    for name in SERVING_METHODS {
        let needs_settings = |&method: &Node<'a>| !takes_settings(method) && is_given_settings(model, method);
        overrides(name).filter(needs_settings).for_each(|method| add_settings(context, method));
    }
    for name in SERVING_METHODS {
        let refuses_settings = |store: &Node<'a>| {
            let mut functions = model.values_of(store.assigned()).into_iter().filter_map(Value::function);
            functions.any(|function| !takes_settings(function))
        };
        for store in replacements(context, name).into_iter().filter(refuses_settings) {
            let message = format!("`{name}` is now given the HTTP settings, which its replacement refuses");
            let help = "accept `**options`, and pass them on";
            context.report(Finding::error(Rule::HandlerOverride, store.location(), message).help(help));
        }
    }
}

pub fn is_override<'a>(model: &Model<'a>, method: Node<'a>) -> bool {
    let bases = method.class().map(|class| model.instances(Value::Object { class, origin: None }));
    bases.is_some_and(|bases| bases.iter().any(|base| base.of == Type::MCPServer))
}

/// The assignments to a method of a server, in code that was written for 1.x.
fn replacements<'a>(context: &Context<'a, '_>, method: &str) -> Vec<Node<'a>> {
    let accesses = context.model.accesses_of(Type::MCPServer, method).into_iter().map(|access| access.node);
    accesses.filter(|&node| node.is_stored() && context.origin.is_migrating() && !context.model.is_test(node)).collect()
}

fn count_parameters(function: Node, passing: Passing) -> usize {
    function.parameters().filter(|parameter| parameter.passing() == passing).count()
}

fn accepts(method: Node, arguments: usize) -> bool {
    count_parameters(method, Passing::Args) > 0 || count_parameters(method, Passing::Positional) > arguments
}

fn takes_settings(function: Node) -> bool {
    count_parameters(function, Passing::Kwargs) > 0 || function.parameters().any(|parameter| parameter.name() == "host")
}

/// `run()` gives an app method every setting. The other methods get only what a caller passes.
fn is_given_settings<'a>(model: &Model<'a>, method: Node<'a>) -> bool {
    let is_own = |keyword: Node| method.parameters().any(|parameter| parameter.name() == keyword.name());
    let passes_setting = |call: Node<'a>| {
        call.keywords().any(|keyword| super::settings::is_transport_setting(keyword.name()) && !is_own(keyword))
    };
    let servings = model.servings().iter().filter(|serving| serving.server.is_some() && !method.contains(serving.site));
    let mut reaching = servings.filter(|serving| serving.leads_to(method.name()));
    reaching.any(|serving| {
        let goes_through_run = method.name().ends_with("_app") && serving.site.name() != method.name();
        goes_through_run || serving.site.call().is_some_and(passes_setting)
    })
}

fn calls_of_base(method: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let calls = method.named_within(method.name()).filter_map(Node::call);
    calls.filter(|call| call.receiver().is_some_and(|receiver| receiver.callee_name() == "super"))
}

/// `wanted`, unless the method has a variable of that name.
fn parameter_name(method: Node, wanted: &str) -> String {
    let is_taken = method.named_within(wanted).any(|mention| matches!(mention.kind(), Kind::Name | Kind::Parameter));
    if is_taken { format!("mcp_{wanted}") } else { wanted.to_owned() }
}

fn add_context<'a>(context: &Context<'a, '_>, method: Node<'a>) {
    let (mut patch, name) = (context.patch(), parameter_name(method, "context"));
    let class = patch.import(method, "mcp.server.mcpserver", "Context");
    let mut list = List::of(method);
    let position = list.codes().position(|code| code.starts_with('*')).unwrap_or(list.len());
    patch.add(list.insert(position, format!("{name}: {class} | None = None")).edit());
    calls_of_base(method).for_each(|call| patch.add(List::of(call).push(format!("context={name}")).edit()));
    let message = format!("`{}` is now given a context too, so every request to it fails", method.name());
    let finding = Finding::error(Rule::HandlerOverride, method.name_location(), message);
    context.report(finding.help("accept `context`, and pass it on").fix(patch.safe()));
}

fn add_settings<'a>(context: &Context<'a, '_>, method: Node<'a>) {
    let (mut patch, name) = (context.patch(), parameter_name(method, "options"));
    let any = patch.import(method, "typing", "Any");
    patch.add(List::of(method).push(format!("**{name}: {any}")).edit());
    calls_of_base(method).for_each(|call| patch.add(List::of(call).push(format!("**{name}")).edit()));
    let message = format!("`{}` is now given the HTTP settings, so the server does not start", method.name());
    let finding = Finding::error(Rule::HandlerOverride, method.name_location(), message);
    context.report(finding.help("accept `**options`, and pass them on").fix(patch.safe()));
}

/// 1.x made a result of a list or a mapping.
fn check_results<'a>(context: &Context<'a, '_>, method: Node<'a>) {
    let model = context.model;
    let inherited = calls_of_base(method).flat_map(|call| uses_of(call.with_await()));
    let is_tested = |used: &Node| used.parent().callee_name() == "isinstance" && context.origin.is_migrating();
    for used in inherited.filter(|used| takes_a_sequence(*used) || is_tested(used)) {
        let finding = Finding::error(Rule::CallToolResult, used.location(), NOW_A_RESULT);
        context.report(finding.help("read its `content` and `structured_content`, and return a `CallToolResult`"));
    }
    for value in method.returned_values() {
        let is_collection = |shape: &&Value| matches!(shape, Value::Literal(_) | Value::Many(_));
        let shapes: Vec<_> = model.values(value).iter().filter(is_collection).collect();
        if shapes.is_empty() || model.has_type(value, Type::CallToolResult) && !value.is(Kind::List) {
            continue;
        }
        let mut literals = shapes.iter().filter_map(|shape| shape.literal());
        let is_list = literals.all(|literal| matches!(literal.kind(), Kind::List | Kind::Comprehension));
        let mut patch = context.patch();
        let class = patch.import(value, "mcp.types", "CallToolResult");
        patch.wrap(value, format!("{class}(content="), ")");
        let finding =
            Finding::error(Rule::HandlerOverride, value.location(), "`call_tool` must now return a `CallToolResult`");
        context.report(finding.help("return `CallToolResult(content=[...])`").fix(is_list.then(|| patch.safe())));
    }
}
