//! Hands settings to the calls that serve.

use super::table::Setting;
use crate::python::model::{Serving, Transport};
use crate::python::patch::{List, Patch, free_name, indent_unit, quoted, reindented};
use crate::python::sdk::Type;
use crate::python::syntax::Kind;

/// Each setting with the expression for it, whose later lines are not indented.
pub type Arguments = Vec<(&'static Setting, String)>;

/// Gives a serving call the arguments that its transport takes; each transport refuses those of the other.
pub fn pass<'a>(patch: &mut Patch<'a, '_>, serving: &Serving<'a>, arguments: &Arguments) -> Option<()> {
    let call = serving.site.call().filter(|call| !call.has_unpacked_arguments())?;
    let taken_by = |transport| -> Vec<String> {
        let fits = |(setting, _): &&(&Setting, String)| {
            let is_refused = serving.builds_app() && setting.is_for_listening;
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
    let is_checked = || call.argument("transport", 0).is_some_and(|transport| !patch.model.is_parsed_option(transport));
    if take_the_same && (keywords.is_empty() || !may_be_stdio || !is_checked()) {
        let mut list = List::of(call);
        keywords.iter().for_each(|keyword| _ = list.push_lines(keyword));
        patch.add(list.edit());
        return Some(());
    }
    branch(patch, serving, &choices)
}

/// Writes a call for each transport, with the keywords that it takes.
fn branch<'a>(patch: &mut Patch<'a, '_>, serving: &Serving<'a>, choices: &[(Transport, Vec<String>)]) -> Option<()> {
    let call = serving.site.call()?;
    let statement =
        call.parent().only(Kind::ExpressionStatement).filter(|&statement| !statement.text().contains('#'))?;
    let transport = call.argument("transport", 0).filter(|_| call.children().count() == 2)?;
    let is_simple = transport.descendants().all(|part| matches!(part.kind(), Kind::Name | Kind::Attribute));
    let name = if is_simple { transport.text().to_owned() } else { free_name(call, "transport") };
    let mut lines = Vec::from_iter((!is_simple).then(|| format!("{name} = {}", reindented(transport))));
    let (callee, unit) = (call.callee()?.text(), indent_unit(call));
    let run = |transport: &str, keywords: &[String]| {
        let arguments = [&[format!("transport={transport}")], keywords].concat();
        format!("{unit}{callee}({})", arguments.join(", "))
    };
    let (named, rest) = match choices {
        [named @ .., (_, last)] if !serving.transports.contains(&Transport::Stdio) => (named, &last[..]),
        _ => (choices, &[][..]),
    };
    let has_short_name = serving.server.is_some_and(|server| server.of == Type::FastmcpServer);
    for (index, (transport, keywords)) in named.iter().enumerate() {
        let literal = quoted(call, transport.name());
        let test = match transport {
            Transport::StreamableHttp if has_short_name => format!("in ({}, {literal})", quoted(call, "http")),
            _ => format!("== {literal}"),
        };
        lines.push(format!("{} {name} {test}:", if index == 0 { "if" } else { "elif" }));
        lines.push(run(&literal, keywords));
    }
    lines.extend(["else:".to_owned(), run(&name, rest)]);
    patch.replace_statement(statement, &lines.join("\n"))
}
