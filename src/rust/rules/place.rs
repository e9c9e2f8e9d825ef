//! Where a value goes, and the type that the project declared for that place.

use crate::rust::model::{Model, Type};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// `place` is the statement, assignment, field, argument list or block that takes the value.
pub fn declared_at<'a>(model: &Model<'a>, value: Node<'a>, place: Node<'a>) -> Option<Node<'a>> {
    let field = |owner, name| match model.type_of(owner)? {
        Type::Own(item) => item.field(name),
        _ => None,
    };
    let declaration = match place.kind() {
        LET_STMT => place,
        BIN_EXPR => {
            let target = place.expression()?.only(FIELD_EXPR).filter(|&target| target != value)?;
            field(target.expression()?, target.name())?
        }
        RECORD_EXPR_FIELD => field(place.enclosing(RECORD_EXPR)?, place.name())?,
        ARG_LIST => {
            let position = place.expressions().position(|argument| argument == value)?;
            *model.callee(place.parent())?.parameters().get(position)?
        }
        STMT_LIST => place.parent().parent().only(FN)?,
        _ => return None,
    };
    declaration.declared_type()
}
