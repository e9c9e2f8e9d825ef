//! Joins a call to each function or class that it turns out to call.

use super::{Graph, Invocation, Key, Use};
use crate::typescript::model::value::Value;
use crate::typescript::syntax::{Kind, Node};

impl<'a> Graph<'a> {
    pub(super) fn call(&mut self, invocation: usize, callee: Value<'a>) {
        let Invocation { site, result, .. } = self.invocations[invocation];
        match callee {
            Value::Function(function) => self.link(invocation, function),
            Value::Class(class) => {
                if let Some(result) = result {
                    self.copy(Key::Itself(class), result);
                }
                let constructor = class.child(Kind::ClassBody).and_then(|body| body.property("constructor")?.value());
                match (constructor, class.superclass()) {
                    (Some(constructor), _) => self.link(invocation, constructor),
                    (None, Some(base)) if self.linked.insert((invocation, class)) => {
                        self.on_expression(base, Use::Invoke(invocation));
                    }
                    _ => {}
                }
            }
            _ => {
                if let Some((result, value)) = result.zip(callee.result(site)) {
                    self.add(result, value);
                }
            }
        }
    }

    fn link(&mut self, invocation: usize, function: Node<'a>) {
        if !self.linked.insert((invocation, function)) {
            return;
        }
        let Invocation { site, result, .. } = self.invocations[invocation];
        self.callers.entry(function).or_default().push(site);
        self.callees.entry(site).or_default().push(function);
        let mut gives_argument_back = false;
        for (index, parameter) in function.parameters().enumerate() {
            if parameter.is(Kind::FormalParameterRest) {
                self.forward_rest(invocation, index, parameter);
            }
            let argument = self.invocations[invocation].arguments.get(index).copied().flatten();
            let Some((argument, pattern)) = argument.zip(parameter.only(Kind::FormalParameter).and_then(Node::pattern))
            else {
                continue;
            };
            let target = self.slot(Key::Node(pattern));
            self.on(argument, Use::Copy(target));
            // Each caller of `(tool) => tool` gets its own argument back, and not everyone's.
            if let Some(result) = result.filter(|_| only_returns(function, pattern)) {
                self.on(argument, Use::Copy(result));
                gives_argument_back = true;
            }
        }
        if let Some(result) = result.filter(|_| !gives_argument_back) {
            self.copy(Key::Result(function), result);
        }
    }

    /// `(...rest) => inner(...rest)` calls `inner` with the same arguments.
    fn forward_rest(&mut self, invocation: usize, position: usize, rest: Node<'a>) {
        let Some(name) = rest.descendants().find(|node| node.is(Kind::BindingIdentifier)) else { return };
        let spreads = name.reads().filter_map(|read| read.wrapped().parent().only(Kind::SpreadElement));
        for spread in spreads {
            let call =
                spread.passed_to().filter(|call| call.arguments().position(|node| node == spread) == Some(position));
            if let Some(callee) = call.and_then(Node::callee) {
                self.on_expression(callee, Use::Invoke(invocation));
            }
        }
    }
}

fn only_returns(function: Node, parameter: Node) -> bool {
    let Some(body) = function.body() else { return false };
    let only_statement = body.first_child().filter(|first| first.is(Kind::ReturnStatement));
    let returned = if body.is(Kind::FunctionBody) { only_statement.and_then(Node::first_child) } else { Some(body) };
    returned.is_some_and(|returned| returned.unwrapped().binding() == Some(parameter))
}
