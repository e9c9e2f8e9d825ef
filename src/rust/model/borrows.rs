//! Whether a variable holds a reference or a value, which its type does not say: see [`super::Type`].

use super::types::items_given_to;
use crate::rust::api::STD;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// Whether an expression is a variable that is known to hold a shared reference.
pub fn is_shared_reference(value: Node) -> bool {
    let Some(binding) = value.variable() else { return false };
    let in_some = Some(binding.parent()).filter(|pattern| pattern.is(TUPLE_STRUCT_PAT) && pattern.name() == "Some");
    let binder = in_some.unwrap_or(binding).parent();
    if let Some(declared) = binder.declared_type() {
        return declared.is(REF_TYPE) && declared.child(MUT_KW).is_none() && in_some.is_none();
    }
    let source = match binder.kind() {
        LET_STMT | LET_EXPR | FOR_EXPR => binder.expression(),
        PARAM => items_given_to(binder),
        _ => None,
    };
    source.is_some_and(lends)
}

/// Whether an expression is a shared borrow, or gives such borrows as its items.
fn lends(source: Node) -> bool {
    let keeps_items =
        |link: &Node| link.is(TRY_EXPR) || (link.is(METHOD_CALL_EXPR) && STD.selecting_methods.has(link.name()));
    source.chain().find(|link| !keeps_items(link)).is_some_and(|link| match link.kind() {
        REF_EXPR => link.child(MUT_KW).is_none(),
        METHOD_CALL_EXPR => STD.lending_methods.has(link.name()),
        _ => false,
    })
}
