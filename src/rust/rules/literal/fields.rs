//! The fields of a literal, as rmcp 3 wants their values.

use crate::rust::api::{MEMBERS, Parameter, Struct, meta_of};
use crate::rust::model::Model;
use crate::rust::patch::{Patch, layout};
use crate::rust::rules::value;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub struct Field<'a> {
    pub name: &'a str,
    pub node: Node<'a>,
    pub value: Node<'a>,
    /// The value in its new type, if that changed.
    converted: Option<String>,
}

/// Fails with a field that rmcp 3 has no place for.
pub fn read<'a>(
    model: &Model<'a>,
    patch: &mut Patch<'_, 'a>,
    literal: Node<'a>,
    owner: &'a str,
    shape: &Struct,
) -> Result<Vec<Field<'a>>, Node<'a>> {
    let mut fields = Vec::new();
    for node in literal.fields() {
        let value = node.expression().filter(|_| node.child(ATTR).is_none()).ok_or(node)?;
        let change = MEMBERS.change(owner, node.name());
        let name = change.and_then(|change| change.new.as_deref()).unwrap_or(node.name());
        let is_gone = shape.gone.has(name) || (owner, name) == ("Annotations", "timestamp");
        match (is_gone, value.text()) {
            (true, "None") => {}
            // Handed on from another of rmcp's values, which has lost the field too.
            (true, _) if value.chain().any(|link| link.is(FIELD_EXPR) && link.name() == name) => {}
            (true, _) => return Err(node),
            (false, _) => {
                fields.push(Field { name, node, value, converted: converted(model, patch, owner, name, value) })
            }
        }
    }
    Ok(fields)
}

fn converted<'a>(
    model: &Model<'a>,
    patch: &mut Patch<'_, 'a>,
    owner: &str,
    field: &str,
    value: Node<'a>,
) -> Option<String> {
    let precedes = |major, minor| model.origin(value).precedes(major, minor);
    let mapped = |function: &str| match value.wrapped_in("Some") {
        _ if value.text() == "None" => None,
        Some(inner) if value::has_own_type(inner) && function == "Into::into" => {
            Some(format!("Some({}.into())", layout::operand(inner)))
        }
        _ => Some(format!("{}.map({function})", layout::operand(value))),
    };
    let is_default = value.text().ends_with("default()");
    match (owner, field) {
        ("Resource", "size") if precedes(2, 0) => value::widened(value, "u64"),
        ("ProgressNotificationParam", "progress") if precedes(0, 5) => value::widened_number(value, "f64"),
        ("ProgressNotificationParam", "total") if precedes(0, 5) => value::widened(value, "f64"),
        ("CancelledNotificationParam", "request_id") if precedes(2, 0) => {
            Some(format!("Some({})", layout::code(value)))
        }
        ("Tool", "description") if precedes(0, 2) => Some(format!("Some({})", layout::code(value))),
        ("Icon", "sizes") if precedes(0, 9) && !value.mentions(&["vec"]) && model.origin(value).may_precede(0, 8) => {
            mapped("|size: String| vec![size]")
        }
        ("Annotations", "last_modified") => mapped("|time| time.to_rfc3339()"),
        ("ClientCapabilities", "sampling") if precedes(0, 15) => {
            value.wrapped_in("Some").map(|_| "Some(Default::default())".to_owned())
        }
        ("CallToolResult", "content") if precedes(0, 6) && !model.origin(value).may_precede(0, 4) => {
            Some(match value.wrapped_in("Some") {
                Some(content) => layout::code(content),
                None if value.text() == "None" => "Vec::new()".to_owned(),
                None => format!("{}.unwrap_or_default()", layout::operand(value)),
            })
        }
        ("SamplingMessage", "content") => Some(sampled(patch, value)),
        ("RequestContext", "meta") if !is_default => Some(format!("{}.into()", layout::operand(value))),
        (_, "meta") if is_default || model.holds(value, &[meta_of(owner)]) => None,
        (_, "meta") if model.holds(value, &["RequestMetaObject", "NotificationMetaObject"]) => {
            mapped(if meta_of(owner) == "MetaObject" { "|meta| meta.0" } else { "|meta| meta.0.into()" })
        }
        (_, "meta") if meta_of(owner) != "MetaObject" => mapped("Into::into"),
        _ => None,
    }
}

/// A sampling message once held a content block, and has blocks of its own now.
fn sampled<'a>(patch: &mut Patch<'_, 'a>, value: Node<'a>) -> String {
    let block = patch.model_name("SamplingMessageContentBlock");
    match (value.wrapped_in("text"), value.wrapped_in("Single")) {
        (Some(text), _) => format!("{block}::text({})", layout::code(text)),
        (_, Some(single)) => layout::code(single),
        _ => format!("{block}::try_from({}).expect(\"a text, image or audio block\")", layout::code(value)),
    }
}

impl Field<'_> {
    pub fn code(&self) -> String {
        self.converted.clone().unwrap_or_else(|| layout::code(self.value))
    }

    /// The value as an argument, if the parameter can take it.
    pub fn argument(&self, parameter: Parameter) -> Option<String> {
        let is_optional_text = parameter.unwraps && parameter.converts && !parameter.is_text;
        if let Some(converted) = &self.converted {
            let inner = converted
                .strip_prefix("Some(")
                .and_then(|rest| rest.strip_suffix(')'))
                .filter(|_| !converted.contains(").map("));
            return match (parameter.unwraps, parameter.converts) {
                (false, _) => Some(converted.clone()),
                (true, false) => inner.map(str::to_owned),
                (true, true) => self.plain_argument(self.value, parameter),
            };
        }
        match self.value.wrapped_in("Some") {
            _ if is_optional_text && self.value.text() == "None" => Some("None::<String>".to_owned()),
            Some(inner) if is_optional_text => Some(format!("Some({})", self.plain_argument(inner, parameter)?)),
            inner if parameter.unwraps && !is_optional_text => self.plain_argument(inner?, parameter),
            _ => self.plain_argument(self.value, parameter),
        }
    }

    fn plain_argument(&self, value: Node, parameter: Parameter) -> Option<String> {
        let value = if parameter.converts { value::unconverted(value) } else { value };
        let keeps_comments = value.file.comments(value.range()).len() == value.file.comments(self.value.range()).len();
        (keeps_comments && (!parameter.converts || value::has_own_type(value))).then(|| layout::code(value))
    }
}
