//! `ts-register-call`: `tool`, `prompt` and `resource` become `registerTool` and its kin.

use super::schema::wrapper;
use super::zod::Plans;
use crate::finding::{Finding, Fix, Safety};
use crate::rule::Rule;
use crate::typescript::model::{Model, Offer, Registration, Sdk, Value};
use crate::typescript::patch::{Patch, moved_text};
use crate::typescript::syntax::{Kind, Node};

const METHODS: [(&str, &str); 3] =
    [("tool", "registerTool"), ("prompt", "registerPrompt"), ("resource", "registerResource")];
const USUAL_WIDTH: usize = 80;

fn successor(method: &str) -> Option<&'static str> {
    METHODS.iter().find(|(old, _)| *old == method).map(|(_, new)| *new)
}

fn gone(key: Node, old: &str, new: &str) -> Finding {
    Finding::error(Rule::TsRegisterCall, key.location(), format!("`{old}` is gone in v2, which has `{new}`"))
}

pub fn check<'a>(model: &Model<'a>, zod: &Plans<'a>, registration: &Registration<'a>) -> Option<Finding> {
    let (call, handler) = (registration.call, registration.handler);
    let (key, new) = (call.callee()?.key()?, successor(call.callee_name())?);
    let finding = gone(key, call.callee_name(), new);
    let parts = match registration.offer {
        Offer::Resource => call.arguments().all(|argument| !argument.is(Kind::SpreadElement)).then(Vec::new),
        _ => model.positional_parts(call),
    };
    let Some(parts) = parts else {
        let help = format!(
            "the source does not show what each argument is: write `{new}(name, {{ description, ... }}, handler)`"
        );
        return Some(finding.help(help));
    };
    let shape = parts.iter().find(|(key, _)| key.ends_with("Schema")).map(|&(_, shape)| shape);
    if let Some(shape) = shape.filter(|&shape| is_json_schema(model, shape)) {
        let finding = finding.label(shape.location(), "not a zod shape, so the handler never got its arguments");
        return Some(finding.help(format!("write `{new}(name, {{ inputSchema: fromJsonSchema(schema) }}, handler)`")));
    }
    let mut patch = Patch::new(model);
    patch.replace(key, if key.string().is_some() { call.file.style().quoted(new) } else { new.to_owned() });
    call.child(Kind::TSTypeParameterInstantiation).into_iter().for_each(|types| patch.replace(types, ""));
    if !parts.is_empty() {
        configure(&mut patch, zod, &parts, handler);
    } else if registration.offer != Offer::Resource || call.arguments().count() == 3 {
        let gap = if handler.starts_line() { format!("\n{}", handler.indentation()) } else { " ".to_owned() };
        let start = handler.range_with_parentheses().start;
        patch.replace_range(call.file, start..start, format!("{{}},{gap}"));
    }
    Some(match shape.filter(|&shape| model.values(shape) == [Value::Schema]) {
        Some(shape) => finding
            .label(shape.location(), "a schema in place of a shape, so the handler never got its arguments")
            .help("as `inputSchema`, it is listed and checked, and the handler gets the arguments")
            .fix(Fix { safety: Safety::Unsafe, ..patch.safe() }),
        None => finding.fix(patch.safe()),
    })
}

/// An object of which every property is known, and none is a schema.
fn is_json_schema<'a>(model: &Model<'a>, shape: Node<'a>) -> bool {
    let is_plain = |property: Node<'a>| {
        let values = property.value().map_or(&[][..], |value| model.values(value));
        !values.is_empty()
            && values.iter().all(|value| matches!(value, Value::Text | Value::Object(_) | Value::Array(_)))
    };
    let holds_no_schema = |object: Node<'a>| object.first_child().is_some() && object.children().all(is_plain);
    let values = model.values(shape);
    !values.is_empty() && values.iter().all(|value| value.holder().is_some_and(holds_no_schema))
}

/// Turns the arguments between the name and the handler into one object.
fn configure<'a>(patch: &mut Patch<'_, 'a>, zod: &Plans<'a>, parts: &[(&str, Node<'a>)], handler: Node<'a>) {
    let (first, last) = (parts[0].1, parts[parts.len() - 1].1);
    let (file, style, outer) = (first.file, first.file.style(), first.indentation());
    let inner = format!("{outer}{}", style.indent);
    let mut range = first.range_with_parentheses().start..last.range_with_parentheses().end;
    let line_end = file.source.line_at(range.end).end;
    let last_comment =
        file.comments_in(range.end..line_end.min(handler.start())).last().filter(|_| handler.starts_line());
    range.end = last_comment.map_or(range.end, |comment| comment.end);
    let (mut properties, mut lines) = (Vec::new(), String::new());
    for (index, &(key, value)) in parts.iter().enumerate() {
        let wrapping = key.ends_with("Schema").then(|| wrapper(patch, zod, value)).flatten();
        let text = moved_text(value, value.range(), &inner);
        let text = wrapping.map_or(text.clone(), |function| format!("{function}({text})"));
        let property = if text == key { text } else { format!("{key}: {text}") };
        let next = parts.get(index + 1).map(|(_, next)| next.start());
        lines += &format!("\n{inner}{property}{}", if next.is_some() { "," } else { style.object_comma });
        for comment in file.comments_in(value.end()..next.unwrap_or(range.end)) {
            let is_beside = comment.start < file.source.line_at(value.end()).end;
            lines += &if is_beside { " ".to_owned() } else { format!("\n{inner}") };
            lines += &file.text()[comment.clone()];
        }
        properties.push(property);
    }
    let flat = format!("{{{0}{1}{0}}}", style.brace_space, properties.join(", "));
    let is_long = first.starts_line() && outer.len() + flat.len() >= style.width.unwrap_or(USUAL_WIDTH);
    let is_tall = is_long || flat.contains('\n') || !file.comments_in(range.clone()).is_empty();
    let comma = if last_comment.is_some() { "," } else { "" };
    patch.replace_range(file, range, if is_tall { format!("{{{lines}\n{outer}}}{comma}") } else { flat });
}

/// The old methods where they are not simply called: wrapped, replaced, bound or overridden.
pub fn other_uses(model: &Model) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (old, new) in METHODS {
        let members = model.members_of(Sdk::McpServer, old).filter(|member| member.called().is_none());
        let classes = model.files().flat_map(|file| file.all(Kind::Class));
        let subclasses =
            classes.filter(|class| class.superclass().and_then(|base| model.sdk_name(base)) == Some("McpServer"));
        let overrides = subclasses.filter_map(|class| class.child(Kind::ClassBody)?.property(old));
        for member in members.chain(overrides).filter(|member| !model.is_test(member.file)) {
            let help = format!("do the same with `{new}`, whose arguments are a name, a configuration and a handler");
            findings.extend(member.key().map(|key| gone(key, old, new).help(help)));
        }
    }
    findings
}
