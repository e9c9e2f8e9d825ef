//! Registering tools, prompts, resources and low-level handlers.

mod call;
mod callback_type;
mod handler;
mod result_type;
mod schema;
mod zod;

use crate::finding::Finding;
use crate::typescript::model::Model;

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let zod = zod::Plans::new(model);
    findings.extend(zod.findings());
    for registration in model.registrations() {
        findings.extend(call::check(model, &zod, registration));
        findings.extend(handler::check(model, registration));
    }
    findings.extend(call::other_uses(model));
    findings.extend(schema::check(model, &zod));
    findings.extend(callback_type::check(model, &zod));
    findings.extend(result_type::check(model));
}
