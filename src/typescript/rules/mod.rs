//! The rules. Each looks at the project as it is, whichever fixes have been made, and adds its findings.

mod context;
mod errors;
mod imports;
mod installs;
mod manifest;
mod members;
mod mocks;
mod protocol;
mod register;
mod runtime;
mod serving;

use super::model::Model;
use crate::finding::{Finding, Safety, Severity};
use crate::rule::Rule;

const CHECKS: &[fn(&Model, &mut Vec<Finding>)] = &[
    imports::check,
    manifest::check,
    installs::check,
    runtime::check,
    register::check,
    context::check,
    errors::check,
    members::check,
    mocks::check,
    serving::check,
    protocol::check,
];

/// An error of these rules that has no safe fix keeps a server from starting on v2.
const BLOCKING: &[Rule] = &[
    Rule::TsImport,
    Rule::TsRegisterCall,
    Rule::TsHandlerSchema,
    Rule::TsSchema,
    Rule::TsChangedMember,
    Rule::TsOldLibrary,
];

pub fn check(model: &Model) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in CHECKS {
        check(model, &mut findings);
    }
    findings
}

/// A project that would not start on v2 stays on 1.x, unless the user asks for unsafe fixes.
pub fn hold_back_if_blocked(findings: &mut [Finding]) {
    let mut is_blocked = false;
    for finding in findings.iter_mut() {
        let has_safe_fix = finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe);
        if !has_safe_fix && finding.severity == Severity::Error && BLOCKING.contains(&finding.rule) {
            let advice = finding.help.take().map(|help| help + "\n").unwrap_or_default();
            finding.help = Some(
                advice + "until then `--fix` leaves the project on 1.x; add `--unsafe-fixes` to move the rest first",
            );
            is_blocked = true;
        }
    }
    for fix in findings.iter_mut().filter_map(|finding| finding.fix.as_mut()).filter(|_| is_blocked) {
        fix.safety = Safety::Unsafe;
    }
}
