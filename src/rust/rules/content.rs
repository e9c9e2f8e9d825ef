//! `rmcp-annotated`: content and resources are no longer wrapped in `Annotated`, and prompts hold plain blocks.

use super::value;
use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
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
    context.report_all(model.named("raw").filter_map(|access| raw_field(model, access)));
    for name in ["no_annotation", "annotate", "optional_annotate"] {
        context.report_all(model.method_calls(name).filter_map(|call| annotating_call(model, call)));
    }
    let matchers = model.references.iter().filter(|(_, api)| api.written == "RawContent" && api.member.is_some());
    let mut subjects: Vec<_> = matchers.filter_map(|&(path, _)| subject_of(path)).collect();
    subjects.dedup();
    context.report_all(subjects.into_iter().filter_map(dereference));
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

fn raw_field<'a>(model: &Model<'a>, access: Node<'a>) -> Option<Finding> {
    let receiver = access.only(FIELD_EXPR)?.expression()?;
    let is_wrapper = match model.type_of(receiver) {
        Some(Type::Rmcp(name)) => WRAPPED.contains(&name),
        Some(_) => false,
        None => is_used_as_block(model, access),
    };
    // Nothing is left of `.map(|block| block.raw)`.
    let closure = Some(access.parent())
        .filter(|closure| receiver.variable().and_then(|own| own.enclosing(CLOSURE_EXPR)) == Some(*closure));
    let map = closure.map(|closure| closure.parent().parent()).filter(|call| call.calls(&["map"]));
    let (kept, whole) = map.and_then(|map| Some((map.expression()?, map))).unwrap_or((receiver, access));
    is_wrapper.then(|| unwrapped(access, Some(vec![access.at(kept.end()..whole.end()).delete()])))
}

/// The value that is matched against a pattern with this path.
fn subject_of(path: Node) -> Option<Node> {
    let pattern = Some(path.parent()).filter(|pattern| matches!(pattern.kind(), TUPLE_STRUCT_PAT | RECORD_PAT))?;
    let matcher = pattern.outer_nodes().find(|outer| !matches!(outer.kind(), OR_PAT | MATCH_ARM | MATCH_ARM_LIST))?;
    matcher.expression().filter(|_| matches!(matcher.kind(), MATCH_EXPR | LET_EXPR | LET_STMT | TOKEN_TREE))
}

/// `&**block` and `block.deref()`, whose last step led from the wrapper to what it held.
fn dereference(subject: Node) -> Option<Finding> {
    let step = subject.only(REF_EXPR).and_then(Node::expression).unwrap_or(subject);
    let inner =
        step.expression().filter(|_| step.calls(&["deref"]) || (step.is(PREFIX_EXPR) && step.child(STAR).is_some()))?;
    let origin = inner.chain().last()?.variable().map(Node::parent);
    let is_raw = |code: Node| code.mentions(&["raw", "RawContent"]);
    if is_raw(subject) || origin.is_some_and(|binder| matches!(binder.kind(), PARAM | LET_STMT) && is_raw(binder)) {
        return None;
    }
    let edit = match inner.only(PREFIX_EXPR).and_then(Node::expression) {
        _ if step.is(METHOD_CALL_EXPR) => step.replace(format!("&{}", inner.text())),
        Some(reference) if subject.is(REF_EXPR) && subject.child(MUT_KW).is_none() => subject.replace(reference.text()),
        _ => step.child(STAR)?.location().delete(),
    };
    let finding = Finding::error(Rule::RmcpAnnotated, step.location(), "a block no longer dereferences to its content");
    Some(finding.help("match on the block itself").fix(Fix::safe([edit])))
}

/// Whether what is done with an untyped `x.raw` shows that it is rmcp's.
fn is_used_as_block<'a>(model: &Model<'a>, access: Node<'a>) -> bool {
    let is_block = |path: Node<'a>| model.api(path).is_some_and(|api| WRAPPED.contains(&api.name));
    let user =
        access.outer_nodes().find(|user| !matches!(user.kind(), REF_EXPR | PREFIX_EXPR) && !user.calls(&["clone"]));
    let is_matched = user.is_some_and(|user| {
        matches!(user.kind(), MATCH_EXPR | LET_EXPR | LET_STMT | TOKEN_TREE) && user.descendants_of(PATH).any(is_block)
    });
    let is_read = access.next_in_chain().is_some_and(|next| next.calls(&["as_text", "as_image", "as_resource"]));
    let has_known_field = access
        .next_in_chain()
        .is_some_and(|next| ["uri", "uri_template", "name", "text", "mime_type", "description"].contains(&next.name()));
    is_matched || is_read || (has_known_field && model.origin(access).precedes(2, 0) && !model.declares_field("raw"))
}

fn annotating_call<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let receiver = call.expression()?;
    if call.name() == "no_annotation" {
        let is_own = model.callee(call).is_some();
        return (!is_own).then(|| unwrapped(call, Some(vec![call.at(receiver.end()..call.end()).delete()])));
    }
    let annotations = call.arguments().pop().filter(|_| model.holds(receiver, &WRAPPED))?;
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
            let name = value::fresh_name("inner", whole);
            lines.extend([
                format!("let mut {name} = {};", layout::code(raw)),
                format!("{name}.annotations = {};", layout::code(annotations)),
            ]);
            name
        }
        _ => return None,
    };
    let code = if lines.is_empty() { code } else { layout::block("{", &[lines, vec![code]].concat(), "}") };
    Some(patch.finish([layout::replacement(whole, &code)])?.edits)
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
        .and_then(|code| patch.finish([layout::replacement(record, &code)]));
    Some(finding.help(format!("write `ContentBlock::{variant}(content)`")).fix(fix))
}
