//! Makes a handler return its question, where all that leads to the question can run twice.

use super::{Question, Subject};
use crate::finding::Fix;
use crate::protocol::method;
use crate::typescript::model::{Model, Offer, Registration};
use crate::typescript::patch::{Helper, Patch, moved_text};
use crate::typescript::rules::protocol::branches::{is_branch, may_run_together};
use crate::typescript::rules::protocol::effects::is_repeatable;
use crate::typescript::rules::protocol::handler_context::{context_name, unused_name};
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

const ASK_USER: Helper =
    Helper { name: "askUser", code: include_str!("../../../../../rules/typescript/helpers/askUser.ts") };
const ASK_MODEL: Helper =
    Helper { name: "askModel", code: include_str!("../../../../../rules/typescript/helpers/askModel.ts") };
const ASK_ROOTS: Helper =
    Helper { name: "askRoots", code: include_str!("../../../../../rules/typescript/helpers/askRoots.ts") };

/// The place that keeps a handler from returning this question, and why.
pub fn obstacle<'a>(model: &Model<'a>, call: Node<'a>) -> Option<(Node<'a>, &'static str)> {
    let handler = call.owner();
    let opening = |node: Node<'a>| node.first_child().filter(|first| !first.is_block()).unwrap_or(node);
    if !can_return_question(model, handler) {
        let name = handler.child(Kind::BindingIdentifier).or(handler.stored_as()).or(handler.parent().key());
        return Some((name?, "this is no handler of a tool, prompt or resource, so it cannot return the question"));
    }
    if let Some(outer) = call.local_ancestors().find(|outer| outer.is_loop()) {
        return Some((opening(outer), "each answer would start this loop anew"));
    }
    if let Some(outer) = call.local_ancestors().find(|outer| outer.is(Kind::TryStatement)) {
        let clause = outer.children().last()?;
        return Some((opening(clause), "this would no longer see that a client cannot answer"));
    }
    let is_earlier = |&step: &Node<'a>| step != call && step.end() <= call.end() && !step.contains(call);
    let mut effects = handler.executed().filter(is_earlier).filter(|&step| !is_repeatable(model, step));
    let effect = effects.find(|&step| may_run_together(step, call))?;
    Some((effect, "this would run again when the answer comes"))
}

fn can_return_question<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let may_ask = |registration: &Registration| match registration.offer {
        Offer::Tool | Offer::Prompt | Offer::Resource => true,
        _ => registration.method.and_then(method::named_parameter).is_some(),
    };
    model.registrations_of(function).next().is_some() && model.registrations_of(function).all(may_ask)
}

pub fn fix<'a>(model: &Model<'a>, question: Question<'a>) -> Option<Fix> {
    let (call, handler) = (question.call, question.call.owner());
    let awaited = call.parent().only(Kind::AwaitExpression).filter(|_| can_return_question(model, handler))?;
    let statement = call.local_ancestors().find(|node| node.parent().is_block())?;
    let is_conditional = call.local_ancestors().take_while(|&node| node != statement).any(is_branch);
    let helper =
        helper_for(model, question).filter(|_| !is_conditional && !call.callee().is_some_and(Node::has_comment))?;

    let mut patch = Patch::new(model);
    let context = context_name(model, &mut patch, handler)?;
    allow_question_as_result(&mut patch, handler)?;
    let ask = patch.helper(call, helper);
    let is_question = patch.import(call, sdk::SERVER, "isInputRequiredResult");
    let semicolon = call.file.style().semicolon;
    let early_return = |answer: &str| format!("if ({is_question}({answer})) return {answer}{semicolon}");
    let opening = if call.argument(0).is_some() { format!("{ask}({context}, ") } else { format!("{ask}({context}") };
    let is_plain_constant = |name: &Node| {
        let declarator = name.parent();
        declarator.annotation().is_none()
            && declarator.value() == Some(awaited)
            && name.own_declaration() == Some(statement)
    };
    let arguments = call.argument(0).map_or(call.end() - 1, Node::start)..call.end();
    if let Some(name) = call.stored_as().filter(is_plain_constant).filter(|name| name.definition().is_some()) {
        patch.replace_range(call.file, awaited.start()..arguments.start, opening);
        let end = statement.end_with_comment();
        patch.replace_range(call.file, end..end, format!("\n{}{}", statement.indentation(), early_return(name.text())));
    } else {
        let answer = unused_name(handler, &["answer", "reply", "clientAnswer"])?;
        let indentation = statement.indentation();
        let asking = format!("const {answer} = {opening}{}{semicolon}", moved_text(call, arguments, indentation));
        patch.insert_before(statement, format!("{asking}\n{indentation}{}\n{indentation}", early_return(answer)));
        patch.replace(awaited, answer);
    }
    Some(patch.safe())
}

/// `None` for a question with options such as a timeout, a URL, or tools for the model.
fn helper_for<'a>(model: &Model<'a>, Question { call, subject, is_direct, .. }: Question<'a>) -> Option<Helper> {
    let is_plain_request = |unsupported: &str| {
        let mut objects = call.argument(0).into_iter().flat_map(|request| model.objects(request)).peekable();
        objects.peek().is_some() && objects.all(|object| object.property(unsupported).is_none())
    };
    match (subject, call.arguments().count()) {
        _ if !is_direct => None,
        (Subject::User, 1) if is_plain_request("url") => Some(ASK_USER),
        (Subject::Model, 1) if is_plain_request("tools") => Some(ASK_MODEL),
        (Subject::Roots, 0) => Some(ASK_ROOTS),
        _ => None,
    }
}

/// Widens a declared `Promise<Result>`.
fn allow_question_as_result<'a>(patch: &mut Patch<'_, 'a>, handler: Node<'a>) -> Option<()> {
    let Some(declared) = handler.annotation() else { return Some(()) };
    let result = declared.child(Kind::TSTypeParameterInstantiation)?.first_child()?;
    if !result.text().contains("InputRequiredResult") && !result.is(Kind::TSAnyKeyword) {
        let question = patch.import_type(handler, sdk::SERVER, "InputRequiredResult");
        patch.insert_after(result, format!(" | {question}"));
    }
    Some(())
}
