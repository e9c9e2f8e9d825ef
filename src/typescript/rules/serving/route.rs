//! A route that makes a transport, for each request or for each session: where 2026-07-28 requests can leave it, and
//! which of its statements they still need.

use super::session::Sessions;
use crate::typescript::rules::protocol::effects::is_logging;
use crate::typescript::syntax::{Kind, Node};

const MAX_COPIED_LINES: usize = 40;

pub struct Route<'m, 'a> {
    pub sessions: Sessions<'m, 'a>,
    /// The call that connects the server, or that leads to it.
    pub connect: Node<'a>,
    /// The `handleRequest` that follows it.
    pub handle: Node<'a>,
    /// The names that the new branch uses.
    pub needs: Vec<Node<'a>>,
}

pub struct Fork<'a> {
    /// The statement above which the requests leave.
    pub place: Node<'a>,
    /// The later statements that they must still pass through.
    pub copied: Vec<Node<'a>>,
}

impl<'a> Route<'_, 'a> {
    /// The statements that have run when `handle` is called for a new client, and the `if`s that lead there, in order.
    fn path(&self) -> Vec<Node<'a>> {
        let is_step = |node: &Node| node.parent().is_block();
        let before = |node: Node<'a>| {
            node.local_ancestors()
                .filter(is_step)
                .flat_map(|step| std::iter::successors(Some(step), |step| step.previous_sibling()))
        };
        let after_connect = self
            .connect
            .local_ancestors()
            .filter(is_step)
            .flat_map(|step| std::iter::successors(step.next_sibling(), |step| step.next_sibling()));
        let mut path = Vec::from_iter(
            before(self.connect)
                .chain(before(self.handle))
                .chain(after_connect.filter(|step| step.end() <= self.handle.start())),
        );
        path.sort_unstable();
        path.dedup();
        path
    }

    pub fn has_sessions(&self) -> bool {
        self.path().iter().any(|&step| self.sessions.session_test(step).is_some())
    }

    /// As early as it can be: before any refusal for want of a session, and before the server is built.
    pub fn earliest_place(&self, server_declaration: Option<Node<'a>>) -> Option<Node<'a>> {
        let sessions = self.sessions;
        let is_refusal = |step: Node<'a>| sessions.session_test(step).is_some() && !sessions.needs_session(step);
        let own = [Some(self.connect.statement()), Some(sessions.transport.statement()), server_declaration];
        let mut place = self.path().into_iter().find(|&step| is_refusal(step) || own.contains(&Some(step)))?;
        let is_preamble = |step: &Node<'a>| {
            let declares_session =
                step.is(Kind::VariableDeclaration) && step.declared_names().all(|name| sessions.is_about_session(name));
            declares_session || sessions.needs_session(*step)
        };
        while let Some(previous) = place.previous_sibling().filter(is_preamble) {
            place = previous;
        }
        Some(place)
    }

    /// `None` if a check or a value that the new branch needs cannot be had there.
    pub fn fork_at(&self, place: Node<'a>) -> Option<Fork<'a>> {
        let sessions = self.sessions;
        let is_passed = |node: &Node<'a>| node.start() >= place.start();
        for around in [self.connect, self.handle].into_iter().flat_map(Node::local_ancestors).filter(is_passed) {
            let test = around.only(Kind::IfStatement).and_then(Node::first_child);
            if around.is_loop()
                || around.is(Kind::SwitchStatement)
                || test.is_some_and(|test| !sessions.asks_nothing_else(test))
            {
                return None;
            }
        }
        let steps = self
            .path()
            .into_iter()
            .filter(is_passed)
            .filter(|step| !step.contains(self.connect) && !step.contains(self.handle));
        let may_refuse = |step: Node<'a>| step.executed().any(is_exit) || sessions.may_check_request(step);
        let (mut copied, mut needs) = (Vec::new(), self.needs.clone());
        for step in steps.rev() {
            if sessions.session_test(step).is_some() {
                sessions.can_be_skipped(step).then_some(())?;
            } else if sessions.mentions_transport(step) && may_refuse(step) {
                return None;
            } else if self.is_needed(step, &needs) {
                needs.extend(step.free_names());
                copied.insert(0, step);
            }
        }
        let is_at_hand = |name: &Node<'a>| {
            let is_earlier = name.owner() != place.owner() || name.start() < place.start();
            let is_local = name.owner() == place.owner();
            (copied.iter().any(|step| step.contains(*name)) || (name.is_visible_at(place) && is_earlier))
                && !(is_local && sessions.is_about_session(*name))
        };
        let lines: usize = copied.iter().map(|step| step.text().lines().count()).sum();
        (needs.iter().all(is_at_hand) && lines <= MAX_COPIED_LINES).then_some(Fork { place, copied })
    }

    fn is_needed(&self, step: Node<'a>, needs: &[Node<'a>]) -> bool {
        let sessions = self.sessions;
        if sessions.mentions_transport(step) || step.first_child().is_some_and(is_logging) || is_cleanup(step) {
            return false;
        }
        if !step.is(Kind::VariableDeclaration) {
            let uses_session =
                step.free_names().any(|name| name.owner() == step.owner() && sessions.is_about_session(name));
            return !uses_session || step.executed().any(is_exit) || sessions.may_check_request(step);
        }
        // A call that is given the request may refuse it by throwing.
        let is_parameter = |name: Node| name.owner() == step.owner() && name.parent().is(Kind::FormalParameter);
        let may_refuse = step.executed().any(|node| node.is_call() && node.free_names().any(is_parameter));
        let is_of_session = step.declared_names().all(|name| sessions.is_about_session(name));
        !is_of_session && (may_refuse || step.declared_names().any(|name| needs.contains(&name)))
    }
}

fn is_exit(node: Node) -> bool {
    matches!(node.kind(), Kind::ReturnStatement | Kind::ThrowStatement)
}

/// `res.on("close", ...)` that does nothing but close things and log.
pub fn is_cleanup(statement: Node) -> bool {
    let call = statement
        .only(Kind::ExpressionStatement)
        .and_then(Node::first_child)
        .filter(|call| matches!(call.callee_name(), "on" | "once"));
    let Some(body) = call.and_then(|call| call.argument(1)?.body()) else { return false };
    let mut actions = body
        .descendants()
        .filter(|node| node.is_call() || node.is(Kind::AssignmentExpression) || node.is(Kind::UpdateExpression));
    actions.all(|action| matches!(action.callee_name(), "close" | "catch") || is_logging(action))
}
