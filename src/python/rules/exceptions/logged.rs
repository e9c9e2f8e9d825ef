//! An override of `call_tool` that records an exception's text, which on 2.x names the tool and no more.

use super::CHANNELS;
use crate::finding::Finding;
use crate::python::model::Model;
use crate::python::planner::Behaviour;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for call in model.method_calls(Type::MCPServer, "call_tool").into_iter().filter(|&call| !model.is_test(call)) {
        let servers = call.receiver().map(|receiver| model.types(receiver)).unwrap_or_default();
        // While a project is moved, its server gets a subclass that puts the reason back.
        if servers.iter().any(|&server| {
            context.had(server, Behaviour::ToolErrors) || super::is_explained(model, server, &CHANNELS[0])
        }) {
            continue;
        }
        let attempts = call.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::Try));
        let clauses = attempts.flat_map(Node::children).filter(|part| part.is(Kind::Except));
        for read in clauses.filter_map(|clause| read_of_text(model, clause)) {
            let message = "for a crash, this text is only \"Error executing tool\" and the tool's name";
            let finding = Finding::warning(Rule::HiddenException, read.location(), message);
            context.report(finding.help(format!("the reason is in `{}.__cause__`", read.name())));
        }
    }
}

/// Where a clause that catches crashes takes the text of one, if it looks at neither its cause nor its traceback.
fn read_of_text<'a>(model: &Model<'a>, clause: Node<'a>) -> Option<Node<'a>> {
    let catches_crashes =
        |class: Node| ["BaseException", "Exception", "ToolError", "UnexpectedToolError"].contains(&class.name());
    let mut chain_readers =
        ["__cause__", "__context__", "exc_info", "exception", "format_exc", "print_exc"].into_iter();
    if !clause.child(Role::Caught)?.descendants().any(catches_crashes)
        || chain_readers.any(|name| clause.named_within(name).next().is_some())
    {
        return None;
    }
    let is_text = |read: &Node<'a>| {
        let is_logged = |call: Node<'a>| call.receiver().is_some_and(|logger| is_of_logging(model, logger));
        read.parent().is(Kind::FString)
            || read
                .call_given()
                .is_some_and(|call| ["print", "repr", "str"].contains(&call.callee_name()) || is_logged(call))
    };
    clause.named_within(clause.name()).filter(|mention| mention.is(Kind::Name)).find(is_text)
}

fn is_of_logging<'a>(model: &Model<'a>, logger: Node<'a>) -> bool {
    model.paths(logger).any(|path| path == "logging") || model.has_type(logger, Type::External("logging.getLogger"))
}
