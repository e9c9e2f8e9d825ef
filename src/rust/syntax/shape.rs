//! The parts of a node, by their names in Rust's grammar.

use super::Node;
use super::SyntaxKind::{self, *};

impl<'a> Node<'a> {
    /// The name that a node declares or selects: of an item, field, method call or path. Empty if it has none.
    pub fn name(self) -> &'a str {
        self.name_node().map_or("", Node::text)
    }

    pub fn name_node(self) -> Option<Self> {
        match self.kind() {
            PATH => self.child(PATH_SEGMENT)?.name_node(),
            PATH_EXPR | PATH_TYPE | PATH_PAT | RECORD_EXPR | RECORD_PAT | TUPLE_STRUCT_PAT | MACRO_CALL | USE_TREE => {
                self.path()?.name_node()
            }
            MACRO_EXPR => self.child(MACRO_CALL)?.name_node(),
            CALL_EXPR => self.expression()?.only(PATH_EXPR)?.name_node(),
            ATTR => self.descendants_of(PATH).next()?.name_node(),
            RECORD_EXPR_FIELD => self.child(NAME_REF).or_else(|| self.expression()?.name_node()),
            RECORD_PAT_FIELD => self.child(NAME_REF).or_else(|| self.pattern()?.name_node()),
            _ => self.children().find(|child| matches!(child.kind(), NAME | NAME_REF)),
        }
    }

    /// The path of a path expression, type, pattern, literal or call. For a path, its qualifier.
    pub fn path(self) -> Option<Self> {
        match self.kind() {
            CALL_EXPR => self.expression()?.only(PATH_EXPR)?.child(PATH),
            _ => self.child(PATH),
        }
    }

    /// The first operand: a receiver, callee, scrutinee, initialiser or value.
    pub fn expression(self) -> Option<Self> {
        self.expressions().next()
    }

    pub fn expressions(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| is_expression(child.kind()))
    }

    pub fn pattern(self) -> Option<Self> {
        self.patterns().next()
    }

    pub fn patterns(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| is_pattern(child.kind()))
    }

    pub fn types(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| is_type(child.kind()))
    }

    /// The declared type; for a function or closure, the return type; for an impl, the type that it is for.
    pub fn declared_type(self) -> Option<Self> {
        if matches!(self.kind(), FN | CLOSURE_EXPR) { self.child(RET_TYPE)? } else { self }.types().last()
    }

    /// The types between the angle brackets of a path type.
    pub fn type_arguments(self) -> Vec<Self> {
        let list = self.path().and_then(|path| path.child(PATH_SEGMENT)?.child(GENERIC_ARG_LIST));
        list.into_iter().flat_map(Node::children).filter_map(|argument| argument.types().next()).collect()
    }

    /// The arguments of a call, a macro or an attribute.
    pub fn arguments(self) -> Vec<Self> {
        let list = match self.kind() {
            MACRO_EXPR | MACRO_CALL | ATTR => self.descendants_of(TOKEN_TREE).next(),
            _ => self.child(ARG_LIST),
        };
        list.into_iter().flat_map(Node::expressions).collect()
    }

    /// The value of `key = value` among an attribute's arguments.
    pub fn setting(self, key: &str) -> Option<Self> {
        let is_wanted = |pair: &Self| pair.is(BIN_EXPR) && pair.expression().is_some_and(|left| left.text() == key);
        self.arguments().into_iter().find(is_wanted)?.expressions().nth(1)
    }

    pub fn attribute(self, name: &str) -> Option<Self> {
        self.children_of(ATTR).find(|attribute| attribute.name() == name)
    }

    /// The parameters of a function or closure, without `self`.
    pub fn parameters(self) -> Vec<Self> {
        self.child(PARAM_LIST).into_iter().flat_map(|list| list.children_of(PARAM)).collect()
    }

    pub fn body(self) -> Option<Self> {
        self.expressions().last()
    }

    /// The fields of a struct, a literal or a pattern.
    pub fn fields(self) -> impl Iterator<Item = Self> {
        let is_field =
            |node: &Self| matches!(node.kind(), RECORD_FIELD | TUPLE_FIELD | RECORD_EXPR_FIELD | RECORD_PAT_FIELD);
        self.field_list().into_iter().flat_map(Node::children).filter(is_field)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.fields().find(|field| field.name() == name)
    }

    pub fn field_list(self) -> Option<Self> {
        let lists = [RECORD_FIELD_LIST, TUPLE_FIELD_LIST, RECORD_EXPR_FIELD_LIST, RECORD_PAT_FIELD_LIST];
        self.children().find(|child| lists.contains(&child.kind()))
    }

    /// Whether a literal or pattern ends in `..`.
    pub fn has_rest(self) -> bool {
        self.field_list().is_some_and(|list| list.children().any(|child| matches!(child.kind(), DOT2 | REST_PAT)))
    }

    /// Whether this is a field of a literal or pattern that is written as its name alone.
    pub fn is_shorthand_field(self) -> bool {
        matches!(self.kind(), RECORD_EXPR_FIELD | RECORD_PAT_FIELD) && self.child(COLON).is_none()
    }

    /// For the value of `let name = value`, the pattern `name`.
    pub fn bound_variable(self) -> Option<Self> {
        self.parent().only(LET_STMT)?.child(IDENT_PAT)
    }

    /// The functions of an impl block.
    pub fn methods(self) -> impl Iterator<Item = Self> {
        self.child(ASSOC_ITEM_LIST).into_iter().flat_map(|list| list.children_of(FN))
    }

    pub fn method(self, name: &str) -> Option<Self> {
        self.methods().find(|method| method.name() == name)
    }

    /// The path of the trait that an impl block implements.
    pub fn implemented(self) -> Option<Self> {
        self.only(IMPL)?.child(FOR_KW).and(self.types().next())?.path()
    }

    /// The expression that gives a block its value.
    pub fn tail(self) -> Option<Self> {
        self.child(STMT_LIST)?.expressions().last()
    }

    /// The `x` of a call such as `Some(x)`.
    pub fn wrapped_in(self, wrapper: &str) -> Option<Self> {
        self.only(CALL_EXPR).filter(|call| call.name() == wrapper)?.arguments().pop()
    }

    pub fn calls(self, methods: &[&str]) -> bool {
        self.is(METHOD_CALL_EXPR) && methods.contains(&self.name())
    }

    /// The method call, field access, `?` or `.await` that is applied to this expression.
    pub fn next_in_chain(self) -> Option<Self> {
        Some(self.parent())
            .filter(|parent| matches!(parent.kind(), METHOD_CALL_EXPR | FIELD_EXPR | TRY_EXPR | AWAIT_EXPR))
    }

    /// The whole chain that this expression starts, if anything is applied to it.
    pub fn chain_end(self) -> Option<Self> {
        std::iter::successors(self.next_in_chain(), |link| link.next_in_chain()).last()
    }

    /// This expression, its receiver, and so on down to the start of the chain.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        let links = [METHOD_CALL_EXPR, FIELD_EXPR, TRY_EXPR, AWAIT_EXPR, INDEX_EXPR, PAREN_EXPR, REF_EXPR, PREFIX_EXPR];
        std::iter::successors(Some(self), move |link| link.expression().filter(|_| links.contains(&link.kind())))
    }

    /// The call whose callee is this path.
    pub fn call(self) -> Option<Self> {
        self.parent().only(PATH_EXPR)?.parent().only(CALL_EXPR)
    }

    /// The content of a string literal, with escapes as written.
    pub fn string(self) -> Option<&'a str> {
        let text = self.child(STRING)?.text();
        Some(&text[text.find('"')? + 1..text.rfind('"')?])
    }

    /// Whether the node is compiled only for tests, as far as its own file says.
    pub fn is_test_code(self) -> bool {
        let is_for_tests = |attribute: Self| attribute.name() == "test" || attribute.text().contains("cfg(test)");
        let items = self.ancestors().filter(|node| matches!(node.kind(), FN | MODULE | IMPL));
        items.flat_map(|item| item.children_of(ATTR)).any(is_for_tests)
    }
}

#[rustfmt::skip]
fn is_expression(kind: SyntaxKind) -> bool {
    matches!(kind,
        ARRAY_EXPR | ASM_EXPR | AWAIT_EXPR | BECOME_EXPR | BIN_EXPR | BLOCK_EXPR | BREAK_EXPR | CALL_EXPR | CAST_EXPR
        | CLOSURE_EXPR | CONTINUE_EXPR | FIELD_EXPR | FOR_EXPR | IF_EXPR | INDEX_EXPR | LET_EXPR | LITERAL | LOOP_EXPR
        | MACRO_EXPR | MATCH_EXPR | METHOD_CALL_EXPR | PAREN_EXPR | PATH_EXPR | PREFIX_EXPR | RANGE_EXPR | RECORD_EXPR
        | REF_EXPR | RETURN_EXPR | TRY_EXPR | TUPLE_EXPR | UNDERSCORE_EXPR | WHILE_EXPR | YIELD_EXPR)
}

#[rustfmt::skip]
fn is_pattern(kind: SyntaxKind) -> bool {
    matches!(kind,
        BOX_PAT | CONST_BLOCK_PAT | IDENT_PAT | LITERAL_PAT | MACRO_PAT | OR_PAT | PAREN_PAT | PATH_PAT | RANGE_PAT
        | RECORD_PAT | REF_PAT | REST_PAT | SLICE_PAT | TUPLE_PAT | TUPLE_STRUCT_PAT | WILDCARD_PAT)
}

#[rustfmt::skip]
fn is_type(kind: SyntaxKind) -> bool {
    matches!(kind,
        ARRAY_TYPE | DYN_TRAIT_TYPE | FN_PTR_TYPE | FOR_TYPE | IMPL_TRAIT_TYPE | INFER_TYPE | MACRO_TYPE | NEVER_TYPE
        | PAREN_TYPE | PATH_TYPE | PTR_TYPE | REF_TYPE | SLICE_TYPE | TUPLE_TYPE)
}
