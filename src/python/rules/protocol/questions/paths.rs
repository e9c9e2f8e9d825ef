//! The ways from the handlers to a question, and whether a repeated call may go along them again.

use std::collections::BTreeSet;

use super::effects::Effects;
use super::plan::Askers;
use super::prefix::Prefix;
use super::{Obstacle, refuse, replay};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

/// The handlers that lead to a question, if all that they do on the way can be done again.
pub fn repeatable_handlers<'a>(
    model: &Model<'a>,
    askers: &Askers<'a>,
    question: Node<'a>,
) -> Result<Vec<Node<'a>>, Obstacle<'a>> {
    let mut paths = Paths { model, effects: Effects::new(model, askers) };
    let (mut pending, mut seen, mut handlers) = (vec![question], BTreeSet::new(), Vec::new());
    while let Some(callee) = pending.pop() {
        paths.check_call(callee)?;
        let function = callee.owner();
        if !seen.insert(function) {
            continue;
        }
        paths.check_decorators(function)?;
        let registrations = model.handlers_of(function);
        let is_registration = |reference: &Node<'a>| registrations.iter().any(|handler| handler.site == *reference);
        let mut callers = model.references(function);
        callers.retain(|reference| !model.is_test(*reference) && !is_registration(reference));
        if registrations.is_empty() {
            let is_unseen = callers.is_empty() || model.may_have_unseen_uses(function);
            refuse(is_unseen.then_some(function), "not every caller of this is known")?;
        } else {
            registrations.iter().try_for_each(check_handler)?;
            handlers.push(function);
        }
        pending.extend(callers);
    }
    Ok(handlers)
}

fn check_handler<'a>(handler: &Handler<'a>) -> Result<(), Obstacle<'a>> {
    let may_return_question = matches!(handler.kind, HandlerKind::Prompt | HandlerKind::Resource | HandlerKind::Tool);
    let is_other = !may_return_question || handler.server.of != Type::MCPServer;
    refuse(is_other.then_some(handler.site), "`--fix` rewrites questions only for the handlers of `MCPServer`")?;
    let parameters = handler.function.parameter_list();
    let resolver = parameters.and_then(|parameters| parameters.named_within("Resolve").next());
    refuse(resolver, "a tool with a resolver cannot return a question of its own")?;
    let own_state = handler.function.named_within("InputRequiredResult").next();
    refuse(own_state, "this handler returns questions of its own already")
}

struct Paths<'a, 'm> {
    model: &'m Model<'a>,
    effects: Effects<'a, 'm>,
}

impl<'a> Paths<'a, '_> {
    /// Examines what a function runs before it calls `callee`, and while an exception leaves that call.
    fn check_call(&mut self, callee: Node<'a>) -> Result<(), Obstacle<'a>> {
        let (function, statement) = (callee.owner(), callee.statement());
        let awaited = callee.call().and_then(|call| self.awaiting(call));
        let awaited =
            awaited.ok_or(Obstacle::new(callee.parent(), "this must be a call that is awaited on the spot"))?;
        let is_generator = function.is_generator();
        refuse((is_generator || !function.is(Kind::Function)).then_some(function), "this is no plain function")?;
        let comprehension = awaited.local_ancestors().find(|outer| outer.is(Kind::Comprehension));
        refuse(comprehension, "write this as a loop, then run `--fix` again")?;

        let outermost_loop =
            callee.local_ancestors().filter(|outer| matches!(outer.kind(), Kind::For | Kind::While)).last();
        let prefix = outermost_loop
            .map_or_else(|| Prefix::before(function, statement), |repeat| Prefix::through(function, repeat));
        let arguments = callee.parent().children_as(Role::Argument);
        for part in
            prefix.run.into_iter().chain(evaluated_before(callee.parent())).chain(callee.object()).chain(arguments)
        {
            self.effects.examine(part)?;
        }
        callee.local_ancestors().try_for_each(|inner| self.check_way_out(inner))
    }

    /// The `await` of a call, which may have a timeout around it.
    fn awaiting(&self, call: Node<'a>) -> Option<Node<'a>> {
        let timeout = call.call_given().filter(|&outer| self.model.is_call_of(outer, &["asyncio.wait_for"]));
        timeout.unwrap_or(call).parent().only(Kind::Await)
    }

    /// A call ends at its question with an exception that is no `Exception`.
    fn check_way_out(&mut self, inner: Node<'a>) -> Result<(), Obstacle<'a>> {
        let block = inner.parent();
        if block.is(Kind::With) && inner.role() == Role::Body {
            let mut managers = block.children().filter_map(|item| item.only(Kind::WithItem)?.value());
            let is_unseen =
                |manager: &Node| !manager.is(Kind::Call) || manager.named_within("BaseException").next().is_some();
            return refuse(managers.find(is_unseen), "a repeated call would leave this block, and enter it again");
        }
        if !block.is(Kind::Try) || inner.role() == Role::Finally {
            return Ok(());
        }
        let catches_all = |clause: &Node| {
            clause.is(Kind::Except)
                && clause.child(Role::Caught).is_none_or(|caught| caught.named_within("BaseException").next().is_some())
        };
        let clause = block.children().find(catches_all).filter(|_| inner.role() == Role::Body);
        refuse(clause, "catch only `Exception` here, then run `--fix` again")?;
        block.children_as(Role::Finally).try_for_each(|cleanup| self.effects.examine(cleanup))
    }

    /// A decorator's wrapper runs again too, up to its call of the function.
    fn check_decorators(&mut self, function: Node<'a>) -> Result<(), Obstacle<'a>> {
        let model = self.model;
        for decorator in function
            .decorators()
            .filter(|&decorator| !replay::stays_outside(model, decorator) && !replay::is_decorator(decorator))
        {
            let wrappers = model.edges(function).iter().filter(|edge| edge.site == decorator).map(|edge| edge.function);
            let wrappers: Vec<_> = wrappers.filter(|wrapper| wrapper.is_async()).collect();
            let wrapped = wrappers.iter().filter_map(|wrapper| wrapper.function()?.parameters().next());
            let is_called_by_wrapper = |read: &Node<'a>| read.call().is_some() && wrappers.contains(&read.owner());
            let calls: Vec<_> = wrapped.flat_map(Node::reads).filter(is_called_by_wrapper).collect();
            refuse(calls.is_empty().then_some(decorator), "a repeated call would run this decorator again")?;
            calls.into_iter().try_for_each(|callee| self.check_call(callee))?;
        }
        Ok(())
    }
}

/// The parts of a call's statement that are evaluated before the call.
fn evaluated_before(call: Node<'_>) -> Vec<Node<'_>> {
    let mut earlier = Vec::new();
    for inner in call.ancestors().take_while(|inner| !inner.kind().is_statement() && !inner.is(Kind::Branch)) {
        let is_earlier = |sibling: &Node| match sibling.role() {
            Role::Target | Role::Annotation => false,
            Role::Test => *sibling != inner,
            _ => {
                sibling.end() <= inner.start() && sibling.kind().is_expression()
                    || sibling.is(Kind::Keyword) && *sibling != inner
            }
        };
        earlier.extend(inner.parent().children().filter(is_earlier));
    }
    // The tests of the `if` and `elif` clauses above an `elif`.
    let branch = call.ancestors().take_while(|inner| !inner.kind().is_statement()).find(|inner| inner.is(Kind::Branch));
    let above = std::iter::successors(branch, |clause| clause.previous_sibling()).skip(1);
    earlier.extend(above.filter_map(|part| {
        if part.role() == Role::Test { Some(part) } else { part.only(Kind::Branch)?.child(Role::Test) }
    }));
    earlier
}
