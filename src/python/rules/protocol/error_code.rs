//! `old-error-code`: -32002 for a missing resource.

use crate::finding::Finding;
use crate::python::model::HandlerKind;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let codes =
        model.all(Kind::Number).filter(|it| it.text() == "32002" && it.parent().operator() == "-").map(Node::parent);
    for code in codes.filter(|&code| !model.is_test(code)) {
        let uses = model.spread([code], |_| None);
        // The code is also in use for errors of a server's own.
        let is_about_resource = |node: &Node<'_>| {
            [node.statement().text(), node.owner().name()].iter().any(|text| text.to_lowercase().contains("resource"))
        };
        let is_in_reader = |node: &Node<'_>| {
            let mut readers = model
                .handlers()
                .iter()
                .filter(|it| matches!(it.kind, HandlerKind::Resource | HandlerKind::LowLevel("read_resource")));
            readers.any(|reader| reader.function.contains(*node))
        };
        let knows_both = |node: &Node| {
            node.statement().text().contains("32602") || node.statement().text().contains("INVALID_PARAMS")
        };
        if uses.iter().any(|it| is_about_resource(it) || is_in_reader(it)) && !uses.iter().any(knows_both) {
            let message = "a missing resource is -32602 in 2026-07-28, which forbids -32002";
            let help =
                "a server should send -32602, or raise `ResourceNotFoundError`; a client should accept both codes";
            context.report(Finding::warning(Rule::OldErrorCode, code.location(), message).help(help));
        }
    }
}
