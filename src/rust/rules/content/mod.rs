//! `rmcp-annotated`: content and resources are no longer wrapped in `Annotated`, and prompts hold plain blocks.

mod raw;

use super::member::IF_OF_RMCP;
use super::{undecided, value};
use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, import_removal, layout};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// The types that were an `Annotated<Raw…>`.
const WRAPPED: [&str; 8] = [
    "Annotated",
    "ContentBlock",
    "TextContent",
    "ImageContent",
    "AudioContent",
    "EmbeddedResource",
    "Resource",
    "ResourceTemplate",
];

pub fn check(context: &Context) {
    let model = context.model;
    raw::check(context);
    for name in ["no_annotation", "annotate", "optional_annotate"] {
        context.report_all(model.method_calls(name).filter_map(|call| annotating_call(model, call)));
    }
    for (path, api) in &model.references {
        let user = path.parent();
        context.report_all(match (api.name, api.member, user.kind()) {
            ("AnnotateAble" | "Annotated", None, USE_TREE) => needless_import(model, user, api.name),
            ("Annotated", None, PATH_TYPE) => {
                user.type_arguments().first().map(|&inner| unwrapped(user, Some(vec![user.replace(inner.text())])))
            }
            ("AnnotateAble", None, _) => Some(unwrapped(*path, None)),
            (name, Some("new"), _) if WRAPPED.contains(&name) => {
                path.call().and_then(|call| wrapping_call(model, call, name))
            }
            (name, None, RECORD_EXPR) if WRAPPED.contains(&name) => wrapping_literal(model, user),
            (name, None, RECORD_PAT) if WRAPPED.contains(&name) => wrapping_pattern(user),
            ("ContentBlock", Some(variant), RECORD_EXPR | RECORD_PAT) => prompt_block(model, user, variant),
            _ => None,
        });
    }
}

fn unwrapped(place: Node, edits: Option<Vec<Edit>>) -> Finding {
    let name = place.name_node().unwrap_or(place);
    let finding = Finding::error(
        Rule::RmcpAnnotated,
        name.location(),
        format!("`{}` belongs to the `Annotated` wrapper, which rmcp 3 lacks", name.text()),
    );
    finding
        .help("use the block or resource itself; a text, image or resource has its own field `annotations`")
        .fix(edits.map(Fix::safe))
}

/// The uses of `Annotated` are resolved through its import, so that is reported and removed after them.
fn needless_import<'a>(model: &Model<'a>, import: Node<'a>, name: &str) -> Option<Finding> {
    let is_used = name == "Annotated" && model.uses_of(name, None).next().is_some();
    (!is_used).then(|| unwrapped(import, Some(vec![import_removal(import)])))
}

fn annotating_call<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let receiver = call.expression()?;
    if call.name() == "no_annotation" {
        let is_own = model.callee(call).is_some();
        return (!is_own).then(|| unwrapped(call, Some(vec![call.at(receiver.end()..call.end()).delete()])));
    }
    let annotations = call.arguments().pop()?;
    if !model.holds(receiver, &WRAPPED) {
        let is_suspect = model.is_of_unknown_type(receiver)
            && model.origin(call).may_precede(2, 0)
            && model.declared(FN, call.name()).is_empty();
        return is_suspect.then(|| undecided(unwrapped(call, None), IF_OF_RMCP));
    }
    Some(unwrapped(call, annotated(model, call, receiver, annotations, call.name() == "optional_annotate")))
}

/// `Annotated::new(raw, annotations)`, also under the name of an alias such as `Resource`.
fn wrapping_call<'a>(model: &Model<'a>, call: Node<'a>, name: &str) -> Option<Finding> {
    let [raw, annotations] = call.arguments()[..] else { return None };
    let is_optional = annotations.text() == "None" || annotations.wrapped_in("Some").is_some();
    let is_old = ["Annotated", "ContentBlock", "TextContent", "EmbeddedResource"].contains(&name)
        || is_optional
        || model.holds(raw, &WRAPPED);
    is_old.then(|| unwrapped(call, annotated(model, call, raw, annotations, true)))
}

fn wrapping_literal<'a>(model: &Model<'a>, literal: Node<'a>) -> Option<Finding> {
    let raw = literal.field("raw")?.expression()?;
    let annotations = literal.field("annotations").and_then(Node::expression);
    Some(unwrapped(literal, annotations.and_then(|annotations| annotated(model, literal, raw, annotations, true))))
}

fn wrapping_pattern(pattern: Node) -> Option<Finding> {
    let raw = pattern.field("raw")?.pattern()?;
    let is_all = pattern.field("annotations").is_none_or(|field| field.text().ends_with('_'));
    Some(unwrapped(pattern, is_all.then(|| vec![layout::replacement(pattern, &layout::code(raw))])))
}

/// Replaces `whole` by the raw value with its annotations.
fn annotated<'a>(
    model: &Model<'a>,
    whole: Node<'a>,
    raw: Node<'a>,
    annotations: Node<'a>,
    is_optional: bool,
) -> Option<Vec<Edit>> {
    let kept = |node: Node| whole.file.comments(node.range()).len();
    let comments = whole
        .file
        .comments(whole.range())
        .iter()
        .filter(|comment| ![raw, annotations].iter().any(|part| part.range().contains(&comment.start)));
    let mut lines: Vec<_> = comments.map(|comment| whole.at(comment.clone()).text().to_owned()).collect();
    let given = if is_optional {
        annotations.wrapped_in("Some").filter(|&inner| kept(inner) == kept(annotations))
    } else {
        Some(annotations)
    };
    let with = |inner: String, given: Node| {
        layout::chain(
            inner,
            &[("with_annotations".to_owned(), layout::code(given))],
            layout::room(whole),
            layout::room_below(whole),
        )
    };
    let named = whole.path().and_then(|path| model.api(path)).map(|api| api.name).filter(|&name| name != "Annotated");
    let is_block = model.holds(raw, &["ContentBlock"]) || named == Some("ContentBlock");
    let is_known = named.is_some() || model.holds(raw, &WRAPPED);
    let mut patch = Patch::at(model, whole);
    let code = match given {
        _ if annotations.text() == "None" => {
            if whole.next_in_chain().is_some() {
                layout::operand(raw)
            } else {
                layout::code(raw)
            }
        }
        Some(given) if is_block => {
            let inner = match raw.wrapped_in("text") {
                Some(text) => format!("{}::new({})", patch.model_name("TextContent"), layout::code(text)),
                None => layout::operand(raw.wrapped_in("Text")?),
            };
            layout::call(&format!("{}::Text", raw.path()?.path()?.text()), &[with(inner, given)], layout::room(whole))
        }
        Some(given) if is_known => with(layout::operand(raw), given),
        None if !is_block && is_known => {
            let name = value::free_name("inner", whole);
            lines.extend([
                format!("let mut {name} = {};", layout::code(raw)),
                format!("{name}.annotations = {};", layout::code(annotations)),
            ]);
            name
        }
        _ => return None,
    };
    let code = if lines.is_empty() { code } else { layout::block("{", &[lines, vec![code]].concat(), "}") };
    Some(patch.safe([layout::replacement(whole, &code)])?.edits)
}

/// `PromptMessageContent` had struct variants, and `ContentBlock` has tuple variants.
fn prompt_block<'a>(model: &Model<'a>, record: Node<'a>, variant: &str) -> Option<Finding> {
    let path = record.path()?;
    let field = record.fields().next();
    let mut patch = Patch::at(model, record);
    let code = match (field.map(|field| (field.expression(), field.pattern())), variant) {
        (None, _) => return None,
        (Some((Some(text), _)), "Text") => {
            let text = Some(value::unconverted(text)).filter(|&text| value::has_own_type(text));
            text.map(|text| {
                layout::call(
                    &format!("{}::text", path.path().map_or("", Node::text)),
                    &[layout::code(text)],
                    layout::room(record),
                )
            })
        }
        (Some((_, Some(_))), "Text") => {
            Some(format!("{}({} {{ {}, .. }})", path.text(), patch.model_name("TextContent"), field?.text()))
        }
        (Some((value, pattern)), _) => {
            value.or(pattern).map(|inner| format!("{}({})", path.text(), layout::code(inner)))
        }
    };
    let finding = Finding::error(
        Rule::RmcpAnnotated,
        path.location(),
        format!("a prompt's content is now a `ContentBlock`, whose `{variant}` has no named fields"),
    );
    let fix = code
        .filter(|_| field.is_some_and(|field| field.has_comments() == record.has_comments()))
        .and_then(|code| patch.safe([layout::replacement(record, &code)]));
    Some(finding.help(format!("write `ContentBlock::{variant}(content)`")).fix(fix))
}
