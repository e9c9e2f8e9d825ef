//! Which state a closure or function makes anew each time that it runs.

use crate::rust::model::{Model, Type};
use crate::rust::rules::state;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const MAX_CALLS: usize = 6;

/// The declaration of a field that this function, or what it calls, fills with a new cell.
pub fn fresh_state<'a>(model: &Model<'a>, function: Node<'a>) -> Option<Node<'a>> {
    Search { model, seen: Vec::new(), fresh: Vec::new() }.made_by(function, MAX_CALLS)
}

struct Search<'m, 'a> {
    model: &'m Model<'a>,
    seen: Vec<Node<'a>>,
    /// The parameters that were given a new cell.
    fresh: Vec<Node<'a>>,
}

impl<'a> Search<'_, 'a> {
    /// `function` is a closure, a path, or a variable that holds one of these.
    fn made_by(&mut self, function: Node<'a>, depth: usize) -> Option<Node<'a>> {
        let depth = depth.checked_sub(1)?;
        let function = function.definition().and_then(Node::expression).unwrap_or(function);
        let function = function.tail().unwrap_or(function);
        if let Some(parameter) = function.variable().and_then(|binding| binding.parent().only(PARAM)) {
            let owner = parameter.parent().parent().only(FN)?;
            let position = owner.parameters().iter().position(|&other| other == parameter)?;
            let calls = self.model.callers(owner);
            return calls.into_iter().find_map(|call| self.made_by(*call.arguments().get(position)?, depth));
        }
        let code = function.only(CLOSURE_EXPR).or_else(|| self.model.callee(function))?;
        if self.seen.contains(&code) {
            return None;
        }
        self.seen.push(code);
        let is_once = |node: &Node<'a>| {
            let mut outer = node.outer_nodes().take_while(|&outer| outer != code);
            outer.any(|outer| outer.is(STATIC) || outer.name().starts_with("get_or_"))
        };
        let makers =
            code.descendants().filter(|node| matches!(node.kind(), RECORD_EXPR | CALL_EXPR | METHOD_CALL_EXPR));
        makers.filter(|node| !is_once(node)).find_map(|node| self.made_at(node, depth))
    }

    fn made_at(&mut self, node: Node<'a>, depth: usize) -> Option<Node<'a>> {
        if let Some(function) = self.model.callee(node).filter(|_| !node.is(RECORD_EXPR)) {
            let given = function.parameters().into_iter().zip(node.arguments());
            let fresh: Vec<_> = given.filter(|&(parameter, value)| self.is_fresh(parameter, value)).collect();
            self.fresh.extend(fresh.into_iter().filter_map(|(parameter, _)| parameter.pattern()));
            return self.made_by(node, depth);
        }
        if let Some(variable) =
            node.only(CALL_EXPR).and_then(Node::expression).filter(|callee| callee.variable().is_some())
        {
            return self.made_by(variable, depth);
        }
        let Type::Own(item) = self.model.type_of(node)? else { return None };
        let values: Vec<_> = match node.kind() {
            RECORD_EXPR => node.fields().filter_map(|field| item.field(field.name()).zip(field.expression())).collect(),
            CALL_EXPR if node.name() == "default" => return state::cell_within(self.model, item, 3),
            CALL_EXPR if ["Self", item.name()].contains(&node.name()) => item.fields().zip(node.arguments()).collect(),
            _ => return None,
        };
        let made = values.into_iter().find(|&(field, value)| self.is_fresh(field, value)).map(|(field, _)| field);
        // `..Default::default()` makes the fields that the literal leaves out.
        let rest = || node.field_list()?.expression().filter(|base| base.name() == "default");
        let is_left_cell = |field: &Node<'a>| {
            node.field(field.name()).is_none()
                && field.declared_type().is_some_and(|declared| state::has_cell(self.model, declared))
        };
        made.or_else(|| rest().and(item.fields().find(is_left_cell)))
    }

    /// `holder` is the field or parameter that takes the value.
    fn is_fresh(&self, holder: Node<'a>, value: Node<'a>) -> bool {
        let Some(declared) = holder.declared_type().filter(|declared| !declared.text().contains("<()>")) else {
            return false;
        };
        let value = value.expression().filter(|_| value.calls(&["clone"]) && self.is_local(value)).unwrap_or(value);
        if value.variable().is_some_and(|binding| self.fresh.contains(&binding)) {
            return true;
        }
        let value = value.definition().filter(|_| self.is_local(value)).and_then(Node::expression).unwrap_or(value);
        let makes_cell = value
            .descendants_of(CALL_EXPR)
            .any(|call| call.path().and_then(Node::path).is_some_and(|owner| state::is_cell(owner.name())));
        let has_cell_in_struct = || match self.model.type_of(declared) {
            Some(Type::Own(item)) => state::cell_within(self.model, item, 3).is_some(),
            _ => false,
        };
        let is_default = value.is(CALL_EXPR) && value.name() == "default";
        let is_default_cell = is_default && (state::has_cell(self.model, declared) || has_cell_in_struct());
        (makes_cell || is_default_cell) && !value.mentions(&["get_or_init"])
    }

    /// Whether an expression starts from a variable of the code that runs each time, and not from one that it captured.
    fn is_local(&self, value: Node<'a>) -> bool {
        let binding = value.chain().last().and_then(Node::variable);
        binding.is_some_and(|binding| self.seen.iter().any(|code| code.contains(binding)))
    }
}
