//! `ts-schema`, in types: `ToolCallback` and `PromptCallback` take a schema in v2, where they took a shape.

use super::zod::Plans;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::{Model, Value};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

pub fn check<'a>(model: &Model<'a>, zod: &Plans<'a>) -> Vec<Finding> {
    let files = model.files().filter(|file| file.text().contains("Callback<"));
    let finding = |reference: Node<'a>| {
        let shape = callback_argument(model, reference).filter(|&argument| is_shape(model, argument))?;
        let mut patch = Patch::new(model);
        if zod.is_three(shape.file) {
            let standard = patch.import_type(shape, sdk::SERVER, "StandardSchemaWithJSON");
            let object = patch
                .zod_name(shape)
                .map_or_else(|| patch.import_type(shape, "zod", "ZodObject"), |z| format!("{z}.ZodObject"));
            patch.wrap(
                shape,
                &format!("{standard}<unknown, {object}<"),
                &format!(">[{}]>", shape.file.style().quoted("_type")),
            );
        } else {
            let z = patch.zod_name(shape).map_or_else(|| patch.import(shape, "zod", "z"), str::to_owned);
            patch.wrap(shape, &format!("ReturnType<typeof {z}.object<"), ">>");
        }
        let message = "in v2, this type takes a schema and not a shape";
        Some(Finding::error(Rule::TsSchema, shape.location(), message).fix(patch.safe()))
    };
    files.flat_map(|file| file.all(Kind::TSTypeReference)).filter_map(finding).collect()
}

/// Has this handler been given the type of one for `z.object(shape)`?
pub fn is_typed_for_object<'a>(model: &Model<'a>, handler: Node<'a>) -> bool {
    let written = handler.binding().and_then(|name| name.parent().annotation());
    written
        .and_then(|written| callback_argument(model, written))
        .is_some_and(|argument| argument.text().contains(".object<"))
}

fn callback_argument<'a>(model: &Model<'a>, reference: Node<'a>) -> Option<Node<'a>> {
    let is_callback = matches!(model.sdk_name(reference.first_child()?), Some("ToolCallback" | "PromptCallback"));
    reference.child(Kind::TSTypeParameterInstantiation)?.first_child().filter(|_| is_callback)
}

fn is_shape<'a>(model: &Model<'a>, written: Node<'a>) -> bool {
    let Some(name) = written.first_child() else { return false };
    let constraint =
        name.binding().and_then(|declared| declared.parent().only(Kind::TSTypeParameter)?.children().nth(1));
    match written.kind() {
        Kind::TSTypeQuery => model.values(name).iter().any(|value| matches!(value, Value::Shape | Value::Object(_))),
        Kind::TSTypeLiteral => true,
        _ => constraint.unwrap_or(written).first_child().is_some_and(|name| name.name().starts_with("ZodRawShape")),
    }
}
