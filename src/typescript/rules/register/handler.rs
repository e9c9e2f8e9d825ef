//! `ts-handler-schema`: a low-level handler is registered by the name of its method.

use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::{Model, Offer, Registration, Value};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;

pub fn check<'a>(model: &Model<'a>, registration: &Registration<'a>) -> Option<Finding> {
    let call =
        Some(registration.call).filter(|_| matches!(registration.offer, Offer::Request | Offer::Notification))?;
    let schema = call.argument(0)?;
    let values = model.values(schema);
    if values.contains(&Value::Text) || call.arguments().count() > 2 || (values.is_empty() && !model.is_moving) {
        return None;
    }
    let message = format!("in v2, `{}` takes the name of a method and not a schema", call.callee_name());
    let finding = Finding::error(Rule::TsHandlerSchema, schema.location(), message);
    let is_one_schema = values
        .iter()
        .all(|value| matches!(value, Value::Export(_, name) if sdk::method_of_schema(name) == registration.method));
    let Some(method) = registration.method.filter(|_| is_one_schema) else {
        let help = "for a method of your own, pass `\"its/name\", { params: ParamsSchema }, handler`;\n\
            the handler then gets the parameters, and not the whole request";
        return Some(finding.help(help));
    };
    let mut patch = Patch::new(model);
    patch.replace(schema, call.file.style().quoted(method));
    Some(finding.fix(patch.safe()))
}
