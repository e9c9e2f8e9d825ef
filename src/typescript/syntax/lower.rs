//! Turns oxc's tree, which lives in an arena, into a list that can be kept between passes.

use oxc_ast::AstKind;
use oxc_ast::ast::{MethodDefinitionKind, Program, PropertyKind};
use oxc_ast_visit::Visit;
use oxc_semantic::Scoping;
use oxc_span::GetSpan;

use super::Kind;

pub struct Entry {
    pub kind: Kind,
    /// The node's one yes-or-no fact. See `mark`.
    pub is_marked: bool,
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    /// The index after the node's last descendant.
    pub after: u32,
    pub symbol: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Symbol {
    pub binding: Option<u32>,
    pub references: Vec<u32>,
}

pub fn lower(program: &Program, scoping: &Scoping) -> (Vec<Entry>, Vec<Symbol>) {
    let symbols = vec![Symbol::default(); scoping.symbols_len()];
    let mut lowering = Lowering { scoping, entries: Vec::new(), symbols, open: 0 };
    lowering.visit_program(program);
    (lowering.entries, lowering.symbols)
}

struct Lowering<'s> {
    scoping: &'s Scoping,
    entries: Vec<Entry>,
    symbols: Vec<Symbol>,
    /// The node whose children are being visited.
    open: u32,
}

impl Lowering<'_> {
    fn mark(&self, node: AstKind) -> bool {
        match node {
            AstKind::Function(function) => function.r#async,
            AstKind::ArrowFunctionExpression(function) => function.r#async,
            AstKind::ObjectProperty(property) => property.computed,
            AstKind::BindingProperty(property) => property.computed,
            AstKind::MethodDefinition(method) => method.kind == MethodDefinitionKind::Get,
            AstKind::StaticMemberExpression(member) => member.optional,
            AstKind::ComputedMemberExpression(member) => member.optional,
            AstKind::IdentifierReference(name) => {
                name.reference_id.get().is_some_and(|id| self.scoping.get_reference(id).is_write())
            }
            _ => false,
        }
    }

    fn record_symbol(&mut self, node: AstKind, index: u32) -> Option<u32> {
        let id = match node {
            AstKind::BindingIdentifier(name) => name.symbol_id.get()?,
            AstKind::IdentifierReference(name) => self.scoping.get_reference(name.reference_id.get()?).symbol_id()?,
            _ => return None,
        };
        let symbol = &mut self.symbols[id.index()];
        if matches!(node, AstKind::BindingIdentifier(_)) {
            symbol.binding.get_or_insert(index);
        } else {
            symbol.references.push(index);
        }
        Some(id.index() as u32)
    }
}

impl<'a> Visit<'a> for Lowering<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::ChainExpression(_)) {
            return;
        }
        let index = self.entries.len() as u32;
        let is_getter = matches!(node, AstKind::ObjectProperty(property) if property.kind == PropertyKind::Get);
        let entry = Entry {
            // A getter of an object reads like one of a class.
            kind: if is_getter { Kind::MethodDefinition } else { node.ty() },
            is_marked: is_getter || self.mark(node),
            start: node.span().start,
            end: node.span().end,
            parent: self.open,
            after: 0,
            symbol: self.record_symbol(node, index),
        };
        self.entries.push(entry);
        self.open = index;
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::ChainExpression(_)) {
            return;
        }
        let after = self.entries.len() as u32;
        let entry = &mut self.entries[self.open as usize];
        entry.after = after;
        self.open = entry.parent;
    }
}
