//! `old-error-code`: the code that a missing resource used to have.

use super::literals;
use crate::protocol::{code, findings, method};
use crate::python::model::{HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

pub fn check(context: &Context) {
    let model = context.model;
    let codes = model.all(Kind::Unary).filter(|&number| is_code(number, code::OLD_RESOURCE_NOT_FOUND));
    for old in codes.filter(|&old| !model.is_test(old)) {
        let uses = model.spread([old], |node| node.attribute().filter(|attribute| attribute.name() == "value"));
        // The code is also in use for errors of a server's own.
        if uses.iter().any(|&node| is_about_resource(model, node)) && !uses.iter().copied().any(accepts_new_code) {
            let help = format!(
                "a server should send {}, or raise `ResourceNotFoundError`; a client should accept both codes",
                code::INVALID_PARAMS
            );
            context.report(findings::old_error_code(old.location()).help(help));
        }
    }
}

fn is_code(node: Node, code: i64) -> bool {
    node.is(Kind::Unary) && node.text().parse() == Ok(code)
}

fn accepts_new_code(old: Node) -> bool {
    old.statement().descendants().any(|node| is_code(node, code::INVALID_PARAMS) || node.name() == "INVALID_PARAMS")
}

/// The code is used where a resource is served or read, or is sent with a message that says so.
fn is_about_resource<'a>(model: &Model<'a>, code: Node<'a>) -> bool {
    let serves_resource = |kind| matches!(kind, HandlerKind::Resource | HandlerKind::LowLevel("read_resource"));
    let readers = model.handlers().iter().filter(|handler| serves_resource(handler.kind));
    let served = model.reach(readers.map(|handler| handler.function), |_| true);
    let reads_resource = |node: Node<'a>| {
        node.callee_name() == "read_resource" || literals::text_of(node) == Some(method::READ_RESOURCE)
    };
    let says_resource = |node: Node| {
        matches!(node.kind(), Kind::String | Kind::FString) && node.text().to_lowercase().contains("resource")
    };
    let error = code.call_given().or(code.parent().only(Kind::Dict));
    served.contains(code.owner())
        || code.function().is_some_and(|function| function.executed().any(reads_resource))
        || error.is_some_and(|error| error.descendants().any(says_resource))
}
