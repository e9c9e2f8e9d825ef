//! Tells a route's code for sessions and transports from the rest, such as its checks of who is calling.

use crate::protocol::{header, method};
use crate::typescript::model::Model;
use crate::typescript::rules::protocol::effects::is_logging;
use crate::typescript::syntax::{Kind, Node};

const MAX_DEFINITIONS: usize = 4;
/// Calls that only look a value up or convert it.
const LOOKUPS: [&str; 12] =
    ["get", "has", "header", "at", "toString", "trim", "some", "isArray", "String", "Boolean", "hasOwn", "find"];

#[derive(Clone, Copy)]
pub struct Sessions<'m, 'a> {
    pub model: &'m Model<'a>,
    /// The `new` of the route's transport.
    pub transport: Node<'a>,
}

impl<'a> Sessions<'_, 'a> {
    pub fn mentions_transport(self, code: Node<'a>) -> bool {
        let is_name = |node: &Node| {
            matches!(node.kind(), Kind::IdentifierReference | Kind::BindingIdentifier) || node.is_member()
        };
        code.contains(self.transport)
            || code
                .descendants()
                .filter(is_name)
                .any(|name| self.model.origins(name).any(|made| made == self.transport))
    }

    /// Does the value come from the session's id, from whether the request is `initialize`, or from the transport?
    pub fn is_about_session(self, expression: Node<'a>) -> bool {
        self.derives_from_session(expression, MAX_DEFINITIONS)
    }

    fn derives_from_session(self, expression: Node<'a>, depth: usize) -> bool {
        let node = expression.unwrapped();
        let is_marker = |node: Node<'a>| {
            node.string().is_some_and(|text| text.eq_ignore_ascii_case(header::SESSION) || text == method::INITIALIZE)
                || (node.is(Kind::IdentifierReference) || node.is_member())
                    && self.model.sdk_name(node) == Some("isInitializeRequest")
        };
        let is_small_reader = |function: Node<'a>| {
            !function.is_async() && function.parameters().count() == 1 && function.descendants().any(is_marker)
        };
        let follows = |part: Node<'a>| self.derives_from_session(part, depth);
        match node.kind() {
            _ if is_marker(node) || self.model.origins(node).any(|made| made == self.transport) => true,
            Kind::IdentifierReference | Kind::BindingIdentifier => {
                let declared = node.binding().and_then(|name| name.parent().only(Kind::VariableDeclarator)?.value());
                let assigned = node
                    .references()
                    .filter(|name| name.is_written())
                    .filter_map(|name| Some(name.parent().operands()?.1));
                depth > 0
                    && declared.into_iter().chain(assigned).any(|value| self.derives_from_session(value, depth - 1))
            }
            Kind::CallExpression if LOOKUPS.contains(&node.callee_name()) => node.children().any(follows),
            Kind::CallExpression => {
                node.callee().is_some_and(is_marker) || self.model.callees(node).any(is_small_reader)
            }
            Kind::NewExpression | Kind::ObjectExpression | Kind::Function | Kind::ArrowFunctionExpression => false,
            _ => node.children().any(follows),
        }
    }

    /// The condition of an `if` about the session.
    pub fn session_test(self, statement: Node<'a>) -> Option<Node<'a>> {
        statement.only(Kind::IfStatement)?.first_child().filter(|&test| self.is_about_session(test))
    }

    /// Does the condition ask nothing but about the session and the request's method?
    pub fn asks_nothing_else(self, test: Node<'a>) -> bool {
        if test.is(Kind::LogicalExpression) || test.is(Kind::UnaryExpression) {
            return test.children().all(|part| self.asks_nothing_else(part));
        }
        let is_http_method = |node: Node| matches!(node.string(), Some("GET" | "POST" | "DELETE"));
        self.is_about_session(test) || test.children().any(is_http_method) || test.name() == "body"
    }

    /// Is this an `if` that a request with no session passes by?
    pub fn needs_session(self, statement: Node<'a>) -> bool {
        let is_present = |test: Node<'a>| {
            let first =
                std::iter::successors(Some(test), |part| part.first_child().filter(|_| part.operator() == "&&")).last();
            first.is_some_and(|first| first.is(Kind::IdentifierReference) && self.is_about_session(first))
        };
        statement.children().count() == 2 && self.session_test(statement).is_some_and(is_present)
    }

    /// Is the request, or a part of it, given to a function that may refuse it by throwing?
    pub fn may_check_request(self, code: Node<'a>) -> bool {
        let owner = if code.is_function() { code } else { code.owner() };
        let is_parameter = |name: Node<'a>| name.owner() == owner && name.parent().is(Kind::FormalParameter);
        let is_harmless = |call: Node<'a>| {
            let is_reply = call.chain_root().binding().is_some_and(is_parameter);
            is_reply
                || is_logging(call)
                || matches!(call.callee_name(), "handleRequest" | "connect")
                || self.is_about_session(call)
        };
        let gets_request =
            |call: Node<'a>| call.arguments().flat_map(Node::executed).filter_map(Node::binding).any(is_parameter);
        code.executed().any(|node| node.is(Kind::CallExpression) && gets_request(node) && !is_harmless(node))
    }

    /// Can a request that has no session skip this `if` about sessions, and miss no other check?
    pub fn can_be_skipped(self, statement: Node<'a>) -> bool {
        let mut tests = statement.executed().filter_map(|node| node.only(Kind::IfStatement)?.first_child());
        let refuses_caller =
            statement.executed().any(|node| node.is(Kind::NumericLiteral) && matches!(node.text(), "401" | "403"));
        self.needs_session(statement)
            || (!refuses_caller && !self.may_check_request(statement) && tests.all(|test| self.asks_nothing_else(test)))
    }
}
