//! The named type that a value holds, as far as declarations tell it.
//!
//! References, `Option`, `Result`, collections, iterators, futures and locks are seen through, so a `Vec<Tool>`, an
//! iterator over it and its first item all have the type `Tool`.

use super::{Meaning, Model};
use crate::rust::api::{MEMBERS, STD, meta_of};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Type<'a> {
    Rmcp(&'a str),
    /// A struct or enum of the project.
    Own(Node<'a>),
    /// The crate that it comes from.
    Foreign(&'a str),
}

impl<'a> Model<'a> {
    pub fn holds(&self, node: Node<'a>, names: &[&str]) -> bool {
        matches!(self.type_of(node), Some(Type::Rmcp(name)) if names.contains(&name))
    }

    /// Whether nothing shows whose value this is. One that another crate's value gave is taken to be that crate's.
    pub fn is_of_unknown_type(&self, value: Node<'a>) -> bool {
        let is_foreign = |link| matches!(self.type_of(link), Some(Type::Foreign(name)) if name != "std");
        let sources = [Some(value), value.definition().and_then(Node::expression)];
        self.type_of(value).is_none() && !sources.into_iter().flatten().flat_map(Node::chain).any(is_foreign)
    }

    /// The type of an expression or a pattern, or the one that a type names.
    pub fn type_of(&self, node: Node<'a>) -> Option<Type<'a>> {
        if let Some(&known) = self.types.borrow().get(&node) {
            return known;
        }
        self.types.borrow_mut().insert(node, None);
        let found = self.deeper(|| self.infer(node));
        self.types.borrow_mut().insert(node, found);
        found
    }

    fn infer(&self, node: Node<'a>) -> Option<Type<'a>> {
        let first_known = |nodes: Vec<Node<'a>>| nodes.into_iter().find_map(|node| self.type_of(node));
        match node.kind() {
            PATH_TYPE => self.named_type(node),
            REF_TYPE | SLICE_TYPE | ARRAY_TYPE | PAREN_TYPE => self.type_of(node.types().next()?),
            IMPL_TRAIT_TYPE | DYN_TRAIT_TYPE => {
                self.type_of(node.descendants_of(ASSOC_TYPE_ARG).next()?.types().next()?)
            }
            PATH_EXPR if node.text() == "self" => self.type_of(node.enclosing(IMPL)?.declared_type()?),
            PATH_EXPR | RECORD_EXPR => self.type_named_by(node.path()?),
            REF_EXPR | PREFIX_EXPR | PAREN_EXPR | TRY_EXPR | AWAIT_EXPR | INDEX_EXPR | ARRAY_EXPR => {
                self.type_of(node.expression()?)
            }
            BLOCK_EXPR => self.type_of(node.tail()?),
            CLOSURE_EXPR => self.type_of(node.declared_type().or(node.body())?),
            IF_EXPR => first_known(node.expressions().skip(1).collect()),
            MATCH_EXPR => first_known(node.child(MATCH_ARM_LIST)?.children().filter_map(Node::body).collect()),
            MACRO_EXPR if node.name() == "vec" => first_known(node.arguments()),
            BIN_EXPR if node.child(PLUS).is_some() => self.type_of(node.expression()?),
            FIELD_EXPR => self.type_of_member(self.type_of(node.expression()?)?, node.name()),
            CALL_EXPR => self.type_of_call(node),
            METHOD_CALL_EXPR => self.type_of_method_call(node),
            IDENT_PAT | REF_PAT | PAREN_PAT | OR_PAT | SLICE_PAT | TUPLE_STRUCT_PAT => self.type_of_pattern(node),
            _ => None,
        }
    }

    fn named_type(&self, node: Node<'a>) -> Option<Type<'a>> {
        let (name, arguments) = (node.name(), node.type_arguments());
        if name.ends_with("Result") && !arguments.is_empty() {
            return self.type_of(arguments[0]);
        }
        if STD.containers.has(name) {
            return self.type_of(*arguments.last()?);
        }
        let is_client = || node.mentions(&["RoleClient"]);
        match self.type_named_by(node.path()?)? {
            Type::Rmcp("Annotated" | "Parameters" | "Json") => self.type_of(*arguments.first()?),
            Type::Rmcp("Peer" | "RunningService") => {
                Some(Type::Rmcp(if is_client() { "ClientPeer" } else { "ServerPeer" }))
            }
            Type::Rmcp("RequestContext" | "NotificationContext") if is_client() => Some(Type::Rmcp("ClientContext")),
            Type::Rmcp("ServerSink") => Some(Type::Rmcp("ClientPeer")),
            Type::Rmcp("ClientSink") => Some(Type::Rmcp("ServerPeer")),
            other => Some(other),
        }
    }

    /// The type that a path names, or that the variable, constant, variant or constructor it names has.
    pub fn type_named_by(&self, path: Node<'a>) -> Option<Type<'a>> {
        let resolved = self.resolve(path)?;
        if let Some(api) = resolved.api() {
            return Some(Type::Rmcp(api.name));
        }
        match resolved.meaning {
            Meaning::Own(item) | Meaning::Member(item, _) if matches!(item.kind(), STRUCT | ENUM) => {
                Some(Type::Own(item))
            }
            Meaning::Own(binding) if binding.is(IDENT_PAT) => self.type_of(binding),
            Meaning::Own(item) => self.type_of(item.declared_type()?),
            Meaning::Foreign(path) => Some(Type::Foreign(path[0])),
            _ => None,
        }
    }

    pub fn type_of_member(&self, owner: Type<'a>, member: &str) -> Option<Type<'a>> {
        match (owner, member) {
            (Type::Own(item), _) => {
                let field = member.parse().map_or_else(|_| item.field(member), |index| item.fields().nth(index));
                self.type_of(field?.declared_type()?)
            }
            (Type::Rmcp("RequestContext" | "NotificationContext"), "peer") => Some(Type::Rmcp("ServerPeer")),
            (Type::Rmcp("ClientContext"), "meta") => None,
            (Type::Rmcp(name), "meta") => Some(Type::Rmcp(meta_of(name))),
            (Type::Rmcp("ClientContext"), "peer") => Some(Type::Rmcp("ClientPeer")),
            (Type::Rmcp(_), "raw" | "peer") => Some(owner),
            (Type::Rmcp(name), _) => MEMBERS.yielded(name, member).map(Type::Rmcp),
            (Type::Foreign(_), _) => None,
        }
    }

    fn type_of_call(&self, call: Node<'a>) -> Option<Type<'a>> {
        let path = call.path()?;
        let is_wrapper = STD.containers.has(path.path().unwrap_or(path).name()) || path.name() == "timeout";
        if is_wrapper {
            return self.type_of(call.arguments().pop()?);
        }
        if let Some(function) = self.callee(call) {
            return self.type_of(function.declared_type()?);
        }
        match self.type_named_by(path)? {
            Type::Rmcp("Annotated") => self.type_of(*call.arguments().first()?),
            Type::Rmcp("serve_client") => Some(Type::Rmcp("ClientPeer")),
            Type::Own(_) if path.name().contains("prompt_router") => Some(Type::Rmcp("PromptRouter")),
            Type::Own(_) if path.name().contains("router") => Some(Type::Rmcp("ToolRouter")),
            Type::Own(_) if path.name().ends_with("_tool_attr") => Some(Type::Rmcp("Tool")),
            Type::Foreign(_) if !path.path()?.name().starts_with(char::is_uppercase) => None,
            other => Some(other),
        }
    }

    fn type_of_method_call(&self, call: Node<'a>) -> Option<Type<'a>> {
        let (name, receiver) = (call.name(), call.expression()?);
        let owner = self.type_of(receiver);
        if STD.mapping_methods.has(name) {
            let function = call.arguments().pop()?;
            let is_constructor = function.is(PATH_EXPR) && function.name().starts_with(char::is_uppercase);
            return self.type_of(Some(function).filter(|function| function.is(CLOSURE_EXPR) || is_constructor)?);
        }
        if let Some(function) = self.callee(call) {
            return self.type_of(function.declared_type()?);
        }
        if STD.keeping_methods.has(name) {
            return owner;
        }
        match owner {
            _ if name == "serve" || name == "serve_with_ct" => self.served_peer(receiver).map(Type::Rmcp),
            Some(Type::Rmcp(_)) if name.starts_with("with_") || name.starts_with("enable_") => owner,
            Some(Type::Foreign(_)) => None,
            _ => {
                owner.and_then(|owner| self.type_of_member(owner, name)).or(MEMBERS.yielded("*", name).map(Type::Rmcp))
            }
        }
    }

    /// The peer that `handler.serve(transport)` gives.
    fn served_peer(&self, handler: Node<'a>) -> Option<&'static str> {
        let is_client = match self.type_of(handler) {
            Some(Type::Own(item)) => self.impls_of("ClientHandler").any(|block| self.own_type(block) == Some(item)),
            Some(Type::Rmcp(name)) => name == "ClientConfig",
            _ => return (handler.text() == "()").then_some("ClientPeer"),
        };
        Some(if is_client { "ClientPeer" } else { "ServerPeer" })
    }

    fn type_of_pattern(&self, pattern: Node<'a>) -> Option<Type<'a>> {
        let parent = pattern.parent();
        match parent.kind() {
            LET_STMT | LET_EXPR | FOR_EXPR => parent
                .declared_type()
                .and_then(|declared| self.type_of(declared))
                .or_else(|| self.type_of(parent.expression()?)),
            PARAM => self.type_of(parent.declared_type().or_else(|| items_given_to(parent))?),
            MATCH_ARM => self.type_of(parent.enclosing(MATCH_EXPR)?.expression()?),
            TOKEN_TREE => self.type_of(parent.expression()?),
            RECORD_PAT_FIELD => {
                self.type_of_member(self.type_named_by(parent.enclosing(RECORD_PAT)?.path()?)?, parent.name())
            }
            TUPLE_STRUCT_PAT if !["Some", "Ok", "Parameters"].contains(&parent.name()) => {
                let api = self.api(parent.path()?)?;
                let is_union = ["ServerResult", "ClientResult"].contains(&api.name);
                Some(Type::Rmcp(if is_union { api.member? } else { MEMBERS.yielded(api.name, api.member?)? }))
            }
            _ => self.type_of(parent),
        }
    }

    /// The struct or enum that an impl block is for.
    pub fn own_type(&self, block: Node<'a>) -> Option<Node<'a>> {
        match self.type_of(block.declared_type()?)? {
            Type::Own(item) => Some(item),
            _ => None,
        }
    }
}

/// For the parameter of the closure in `items.map(|item| …)`, the expression `items`.
pub(super) fn items_given_to(parameter: Node) -> Option<Node> {
    let closure = parameter.parent().parent().only(CLOSURE_EXPR)?;
    let call = closure.parent().only(ARG_LIST)?.parent().only(METHOD_CALL_EXPR)?;
    call.expression().filter(|_| !call.name().ends_with("err"))
}
