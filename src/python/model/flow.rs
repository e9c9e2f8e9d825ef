//! Follows a value forwards: through variables, arguments, results and context variables.

use rustc_hash::FxHashSet;

use super::Model;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// Every expression that may hold what `starts` hold, in source order. `derived` names the expression around a node
    /// that also counts as holding it.
    pub fn spread(
        &self,
        starts: impl IntoIterator<Item = Node<'a>>,
        derived: impl Fn(Node<'a>) -> Option<Node<'a>>,
    ) -> Vec<Node<'a>> {
        let mut seen = FxHashSet::default();
        // With each node go the calls through which the value came, so that it returns only to those.
        let mut pending: Vec<_> = starts.into_iter().map(|start| (start, Vec::new())).collect();
        while let Some((node, mut calls)) = pending.pop() {
            if self.is_test(node) || !seen.insert((node, calls.last().copied())) {
                continue;
            }
            let parent = node.parent();
            let next = match (parent.kind(), node.role()) {
                (Kind::Await | Kind::BooleanOperation, _) | (Kind::Conditional, Role::Body | Role::Else) => {
                    vec![parent]
                }
                (Kind::Assign | Kind::Walrus, Role::Value) => {
                    let readers = parent.children_as(Role::Target).flat_map(|target| self.readers(target));
                    readers.chain(parent.only(Kind::Walrus)).collect()
                }
                (Kind::Call, Role::Argument) if self.is_call_of(parent, &["typing.cast"]) => vec![parent],
                (Kind::Return, _) => calls.pop().map_or_else(|| self.results_of(node.owner()), |call| vec![call]),
                _ => Vec::new(),
            };
            let stays = |next: Node<'a>| next.owner() == node.owner() || parent.is(Kind::Return);
            let next = next.into_iter().chain(derived(node));
            pending.extend(next.map(|next| (next, if stays(next) { calls.clone() } else { Vec::new() })));
            if let Some(call) = node.call_given() {
                pending.extend(self.context_variable_reads(call).into_iter().map(|read| (read, Vec::new())));
                calls.push(call);
                let parameters = self.run_by(call).into_iter().flat_map(Node::parameters);
                let filled = parameters.filter(|&parameter| self.passed_by(call, parameter) == Some(node));
                pending.extend(filled.flat_map(Node::reads).map(|read| (read, calls.clone())));
            }
        }
        let mut nodes: Vec<_> = seen.into_iter().map(|(node, _)| node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// The expressions that read what is assigned to a name or an attribute.
    pub fn readers(&self, target: Node<'a>) -> Vec<Node<'a>> {
        if target.is_local() {
            return target.reads().filter(|read| read.reaching().contains(&target)).collect();
        }
        let is_read = |node: &Node<'a>| node.kind().is_expression() && !node.is_stored();
        self.named(target.name()).filter(is_read).filter(|&read| self.definitions(read).contains(&target)).collect()
    }

    fn results_of(&self, function: Node<'a>) -> Vec<Node<'a>> {
        if !function.is_property() {
            return self.callers(function);
        }
        self.named(function.name())
            .filter(|&read| read.is(Kind::Attribute) && self.run_by(read).contains(&function))
            .collect()
    }

    fn context_variable_reads(&self, call: Node<'a>) -> Vec<Node<'a>> {
        let variables = call.receiver().filter(|_| call.callee_name() == "set").map(|variable| self.types(variable));
        let origins =
            variables.into_iter().flatten().filter(|variable| variable.of == Type::External("contextvars.ContextVar"));
        let methods = origins
            .filter_map(|variable| variable.origin)
            .flat_map(|made| self.aliases_of(made))
            .filter_map(Node::attribute);
        methods.filter(|method| method.name() == "get").filter_map(Node::call).collect()
    }
}
