//! Hands settings to the calls that serve.

use super::super::effects;
use super::host_check::{self, Pin};
use super::table::Setting;
use super::uses::Uses;
use crate::finding::Fix;
use crate::python::model::{Model, Serving, Transport};
use crate::python::patch::{List, Patch, free_name, indent_unit, quoted, reindented};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

/// Each setting with the expression for it, whose later lines are not indented.
pub type Arguments = Vec<(&'static Setting, String)>;

/// Moves the values themselves, if they mean the same where the server is started and nothing else reads them.
pub fn directly<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    let as_store = |node: Node<'a>| node.assigned().map(|_| node.statement());
    let stores: Vec<_> = uses.accesses.iter().map(|access| as_store(access.node)).collect::<Option<_>>()?;
    let can_go =
        |store: &Node<'a>| store.children().count() == 2 && !has_comment(*store) && !effects::has_effect(model, *store);
    if uses.over_http.is_empty() || !stores.iter().all(can_go) || uses.has_comments() {
        return None;
    }
    let pin = host_check::pin(context, uses)?;
    let pin = if uses.stores("transport_security").next().is_some() { Pin::Needless } else { pin };
    for serving in &uses.over_http {
        if !stores.iter().all(|&store| always_precedes(store, serving.site)) {
            return None;
        }
        let arguments = values_at(&mut patch, uses, serving.site, pin)?;
        pass(&mut patch, serving, &arguments)?;
    }
    if !uses.given.is_empty() {
        patch.add(uses.without_given().edit());
    }
    patch.remove_statements(&stores);
    Some(if pin == Pin::Loopback { patch.safe().note(host_check::NOTE) } else { patch.safe() })
}

fn values_at<'a>(patch: &mut Patch<'a, '_>, uses: &Uses<'a, '_>, site: Node<'a>, pin: Pin) -> Option<Arguments> {
    let (model, mut arguments) = (patch.model, Arguments::new());
    for setting in uses.class.settings {
        let is_security = setting.name == "transport_security";
        let (given, stored) = (uses.given(setting.name), uses.stores(setting.name).last().and_then(Node::assigned));
        let code = match stored.or(given) {
            Some(value) if !means_the_same(model, value, site) => return None,
            Some(_) if given.is_some_and(|given| effects::has_effect(model, given)) => return None,
            Some(value) if stored.is_none() => coerced(model, setting, value)?,
            Some(value) if is_security && value.is(Kind::None) => patch.code(site, Pin::Off.template()),
            Some(value) => reindented(value),
            None if is_security && pin != Pin::Needless => patch.code(site, pin.template()),
            None => continue,
        };
        arguments.push((setting, code));
    }
    Some(arguments)
}

fn has_comment(statement: Node) -> bool {
    let end_of_line = statement.file.source.line_at(statement.end()).end;
    statement.file.text()[statement.end()..end_of_line].contains('#')
}

fn always_precedes(statement: Node, site: Node) -> bool {
    let is_beside = |node: Node| node.parent() == statement.parent() && node.role() == statement.role();
    statement < site && site.local_ancestors().any(is_beside)
}

/// Is this made of constants and of variables that are set once, and that are the same ones at `site`?
fn means_the_same<'a>(model: &Model<'a>, value: Node<'a>, site: Node<'a>) -> bool {
    let is_near = value.owner() == site.owner() && value.function().is_some();
    value.descendants().all(|node| match node.kind() {
        Kind::Name => {
            let is_same_variable =
                node.file.path() == site.file.path() && node.scope_of(node.name()) == site.scope_of(node.name());
            let is_settled = |binding: Node| match binding.owner() == value.owner() {
                true => binding < value,
                false => node.variable().count() == 1,
            };
            is_same_variable && node.variable().all(is_settled)
        }
        Kind::Attribute => {
            is_near && !model.named(node.name()).any(|other| other.is_stored() && other.text() == node.text())
        }
        Kind::Call => effects::is_security_settings(model, node) || is_near && effects::is_plain_call(model, node),
        Kind::String => !node.text().contains('\n'),
        kind => kind.is_constant() || matches!(kind, Kind::List | Kind::Keyword | Kind::Binary | Kind::Unary),
    })
}

/// The constructor turned strings into numbers and booleans. `None` if that cannot be written simply.
pub fn coerced<'a>(model: &Model<'a>, setting: &Setting, value: Node<'a>) -> Option<String> {
    let source = model.sole_value(value).unwrap_or(value);
    let is_from_environment = model.is_call_of(source, &["os.environ.get", "os.getenv"])
        || source.is(Kind::Subscript)
            && source.object().is_some_and(|object| model.paths(object).any(|path| path == "os.environ"));
    let is_text = source.is(Kind::String) || is_from_environment;
    let is_declared_int = |binding: &Node| {
        binding.annotation().or(binding.parent().annotation()).is_some_and(|annotation| annotation.name() == "int")
    };
    let is_number = source.is(Kind::Number)
        || model.is_call_of(source, &["builtins.int"])
        || model.definitions(value).iter().any(is_declared_int);
    match setting.name {
        "port" if !is_number => Some(format!("int({})", reindented(value))),
        _ if is_text && !setting.is_text() => None,
        _ => Some(reindented(value)),
    }
}

/// Gives a serving call the arguments that its transport takes; each transport refuses those of the other.
pub fn pass<'a>(patch: &mut Patch<'a, '_>, serving: &Serving<'a>, arguments: &Arguments) -> Option<()> {
    let call = serving.site.call().filter(|call| !call.has_unpacked_arguments())?;
    let builds_app = serving.site.name().ends_with("_app");
    let taken_by = |transport| -> Vec<String> {
        let fits = |(setting, _): &&(&Setting, String)| {
            let is_refused = builds_app && setting.is_for_listening;
            setting.is_taken_by(transport) && !is_refused && call.keyword(setting.keyword).is_none()
        };
        arguments.iter().filter(fits).map(|(setting, code)| format!("{}={code}", setting.keyword)).collect()
    };
    let over_http = serving.transports.iter().rev().copied().filter(|&transport| transport != Transport::Stdio);
    let choices: Vec<_> = over_http.map(|transport| (transport, taken_by(transport))).collect();
    let (_, keywords) = choices.first()?;
    let may_be_stdio = serving.transports.contains(&Transport::Stdio);
    let take_the_same = choices.iter().all(|(_, other)| other == keywords);
    // On stdio, `run()` ignores the settings. A type checker still refuses them, if it knows the transport's type.
    let is_checked =
        || call.argument("transport", 0).is_some_and(|transport| !is_parsed_option(patch.model, transport));
    if take_the_same && (keywords.is_empty() || !may_be_stdio || !is_checked()) {
        let mut list = List::of(call);
        keywords.iter().for_each(|keyword| _ = list.push_lines(keyword));
        patch.add(list.edit());
        return Some(());
    }
    branch(patch, call, &choices, may_be_stdio)
}

/// An attribute of what `argparse` gives, which may be anything to a type checker.
fn is_parsed_option<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let holders = value.object().map(|object| model.types(object)).unwrap_or_default();
    holders.iter().any(|holder| holder.of.name().starts_with("argparse."))
}

fn branch<'a>(
    patch: &mut Patch<'a, '_>,
    call: Node<'a>,
    choices: &[(Transport, Vec<String>)],
    may_be_stdio: bool,
) -> Option<()> {
    let statement =
        call.parent().only(Kind::ExpressionStatement).filter(|&statement| !statement.text().contains('#'))?;
    let transport = call.argument("transport", 0).filter(|_| call.children().count() == 2)?;
    let is_simple = transport.descendants().all(|part| matches!(part.kind(), Kind::Name | Kind::Attribute));
    let name = if is_simple { transport.text().to_owned() } else { free_name(call, "transport") };
    let mut lines = Vec::from_iter((!is_simple).then(|| format!("{name} = {}", reindented(transport))));
    let (callee, unit) = (call.callee()?.text(), indent_unit(call));
    let run = |transport: &str, keywords: &[String]| {
        let arguments = [&[format!("transport={transport}")], keywords].concat();
        format!("{unit}{}", call_code(call, callee, &arguments).replace('\n', &format!("\n{unit}")))
    };
    let (named, rest) = match choices {
        [named @ .., (_, last)] if !may_be_stdio => (named, &last[..]),
        _ => (choices, &[][..]),
    };
    for (index, (transport, keywords)) in named.iter().enumerate() {
        let literal = quoted(call, transport.name());
        lines.push(format!("{} {name} == {literal}:", if index == 0 { "if" } else { "elif" }));
        lines.push(run(&literal, keywords));
    }
    lines.extend(["else:".to_owned(), run(&name, rest)]);
    patch.replace_statement(statement, &lines.join("\n"))
}

/// A call with each argument on a line of its own, unless it is short.
pub fn call_code(near: Node, callee: &str, arguments: &[String]) -> String {
    const SHORT: usize = 72;
    let flat = arguments.join(", ");
    if near.indentation().len() + callee.len() + flat.len() < SHORT && !flat.contains('\n') {
        return format!("{callee}({flat})");
    }
    let lines: String = arguments.iter().map(|argument| format!("\n{argument},")).collect();
    format!("{callee}({}\n)", lines.replace('\n', &format!("\n{}", indent_unit(near))))
}
