//! `dropped-field`: 1.x kept and sent the fields that a model does not declare; 2.x drops them.

use crate::finding::{Finding, Safety};
use crate::python::model::Value;
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::{self, Type, snake_case};
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// These still keep what they do not know.
const OPEN: [Type; 2] = [Type::ClientCapabilities, Type::ServerCapabilities];

pub fn check(context: &Context) {
    let model = context.model;
    for call in model.all(Kind::Call).filter(|call| call.keywords().next().is_some()) {
        let is_subclass = || model.values_of(call.callee()).iter().any(|it| !matches!(it, Value::External(_)));
        let Some(made) = model.constructed(call).filter(|made| is_closed(*made) && !is_subclass()) else { continue };
        for keyword in call.keywords().filter(|it| !it.name().is_empty() && !is_known(made, it.name())) {
            let mut patch = context.patch();
            patch.add(List::of(call).remove(keyword).edit());
            let message = format!("`{made}` has no field `{}`, and mcp 2 no longer sends it", keyword.name());
            context.report(dropped(context, keyword, message).fix(patch.fix(Safety::Unsafe)));
        }
    }
    for store in model.all(Kind::Attribute).filter(|it| it.is_stored() && !it.name().starts_with('_')) {
        let lacks_it = |value: &Value| match value {
            Value::Instance(instance) => is_closed(instance.of) && !is_known(instance.of, store.name()),
            _ => false,
        };
        let values = model.values_of(store.object());
        if !values.is_empty() && values.iter().all(lacks_it) {
            context.report(dropped(
                context,
                store,
                format!("mcp 2 refuses `{}`, which is no field of this model", store.name()),
            ));
        }
    }
}

fn dropped(context: &Context, node: Node, message: String) -> Finding {
    let help = "if a client reads it, send it in `_meta={...}`; otherwise remove it";
    Finding::new(Rule::DroppedField, context.severity_of_change(), node.name_location(), message).help(help)
}

fn is_closed(model: Type) -> bool {
    sdk::is_model(model) && !OPEN.contains(&model) && !sdk::is_wrapper(model)
}

fn is_known(model: Type, name: &str) -> bool {
    let name = snake_case(name.trim_start_matches('_'));
    sdk::fields(model).any(|field| snake_case(field) == name) || sdk::added_fields(model).any(|field| field == name)
}
