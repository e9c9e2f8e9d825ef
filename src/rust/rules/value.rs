//! What can be told of an expression without types, when a fix moves it or converts it.

use crate::protocol::header;
use crate::rust::api::STD;
use crate::rust::model::Model;
use crate::rust::patch::layout;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// The string that an expression stands for: a literal or a constant, also in `HeaderName::from_static(…)` and the like.
pub fn text_of<'a>(model: &Model<'a>, value: Node<'a>) -> Option<&'a str> {
    let inner = |value: &Node<'a>| match value.kind() {
        PATH_EXPR => model.own(value.path()?).filter(|item| matches!(item.kind(), CONST | STATIC))?.expression(),
        CALL_EXPR if ["from_static", "from"].contains(&value.name()) => value.arguments().pop(),
        METHOD_CALL_EXPR if value.calls(&["into", "parse", "to_owned", "to_string", "unwrap"]) => value.expression(),
        REF_EXPR | TRY_EXPR => value.expression(),
        _ => None,
    };
    let innermost = std::iter::successors(Some(value), inner).take(8).last()?;
    match innermost.path().and_then(|path| model.api(path)).map(|api| api.name) {
        Some("HEADER_SESSION_ID") => Some(header::SESSION),
        Some("HEADER_MCP_PROTOCOL_VERSION") => Some(header::VERSION),
        Some("HEADER_MCP_METHOD") => Some(header::METHOD),
        Some("HEADER_MCP_NAME") => Some(header::NAME),
        _ => innermost.string(),
    }
}

fn is_inferred_anywhere(code: Node) -> bool {
    code.descendants_of(IDENT).any(|word| STD.inferred_from_use.has(word.text()))
}

/// Whether an expression has a type without help from its place, so that it can be passed as `impl Into<_>`.
pub fn has_own_type(value: Node) -> bool {
    has_type_within(value, 8)
}

fn has_type_within(value: Node, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    let typed = |node| has_type_within(node, depth);
    let is_open = |call: Node| {
        STD.inferred_from_use.has(call.name())
            && call.child(GENERIC_ARG_LIST).is_none()
            && !call.path().is_some_and(|path| path.text().contains("::<"))
    };
    match value.kind() {
        PATH_EXPR => {
            value.definition().is_none_or(|own| own.declared_type().is_some() || own.expression().is_some_and(typed))
        }
        // A method can be called only on what has a type, so only the wrappers of an open result stay open.
        METHOD_CALL_EXPR
            if value.name().starts_with("unwrap")
                || value.calls(&["expect", "map_err", "context", "with_context", "ok"]) =>
        {
            value.expression().is_some_and(typed)
        }
        METHOD_CALL_EXPR if value.calls(&["map", "and_then"]) => {
            !value.arguments().into_iter().any(is_inferred_anywhere)
        }
        METHOD_CALL_EXPR => !is_open(value),
        CALL_EXPR => match value.path().and_then(Node::path).map(Node::name) {
            Some("Default" | "Into" | "From") => false,
            _ if value.name().starts_with("spawn") => !is_inferred_anywhere(value),
            Some("Arc" | "Box" | "Cow") => value.arguments().into_iter().all(typed),
            _ => !is_open(value),
        },
        TRY_EXPR | AWAIT_EXPR | PAREN_EXPR => value.expression().is_some_and(typed),
        BLOCK_EXPR => value.tail().is_some_and(typed),
        IF_EXPR => value.expressions().skip(1).any(typed),
        MATCH_EXPR => value.descendants_of(MATCH_ARM).take(1).filter_map(Node::body).any(typed),
        MACRO_EXPR => !["todo", "unimplemented", "unreachable", "panic"].contains(&value.name()),
        _ => true,
    }
}

/// An expression without a last conversion that an `impl Into<_>` parameter makes anyway.
pub fn unconverted(value: Node) -> Node {
    let Some(receiver) = value.expression().filter(|_| value.is(METHOD_CALL_EXPR)) else { return value };
    let is_text = receiver.string().is_some()
        || (receiver.is(MACRO_EXPR) && ["env", "concat", "include_str"].contains(&receiver.name()));
    if value.calls(&["into"]) || (is_text && value.calls(&["to_string", "to_owned"])) { receiver } else { value }
}

/// An optional number that was a `u32`, as a wider type. `None` if it needs no change.
pub fn widened(value: Node, wider: &str) -> Option<String> {
    if value.text() == "None" || value.text().contains(&format!("{wider}::from")) {
        return None;
    }
    match value.wrapped_in("Some") {
        Some(number) => Some(format!("Some({})", widened_number(number, wider)?)),
        None if has_own_type(value) => Some(format!("{}.map({wider}::from)", layout::operand(value))),
        None => None,
    }
}

pub fn widened_number(number: Node, wider: &str) -> Option<String> {
    match number.kind() {
        CALL_EXPR if number.text().starts_with(&format!("{wider}::from")) => None,
        LITERAL if number.text().bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') => {
            (wider == "f64").then(|| format!("{}.0", number.text()))
        }
        CAST_EXPR if number.declared_type()?.text() == wider => None,
        CAST_EXPR => Some(format!("{} as {wider}", layout::code(number.expression()?))),
        _ => has_own_type(number).then(|| format!("{wider}::from({})", layout::code(number))),
    }
}

/// Whether `later` can be evaluated before `earlier`: they do not both wait, and neither takes what the other needs.
pub fn may_swap(earlier: Node, later: Node) -> bool {
    let awaits = |node: Node| node.descendants_of(AWAIT_EXPR).next().is_some();
    let extends =
        |short: &str, long: &str| long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let needed = places(earlier);
    let conflicts = |&(text, is_read): &(&str, bool)| {
        let is_captured = earlier.descendants_of(STRING).any(|string| string.text().contains(&format!("{{{text}")));
        (is_captured && !is_read)
            || needed
                .iter()
                .any(|&(other, was_read)| (extends(text, other) || extends(other, text)) && !(is_read && was_read))
    };
    !((awaits(earlier) && awaits(later)) || places(later).iter().any(conflicts))
}

/// The variables and their fields that an expression uses, and whether it only reads each.
fn places<'a>(value: Node<'a>) -> Vec<(&'a str, bool)> {
    let is_outer = |path: &Node| path.text() == "self" || path.variable().is_some_and(|own| !value.contains(own));
    let place = |variable: Node<'a>| {
        let place =
            std::iter::successors(Some(variable), |node| node.parent().only(FIELD_EXPR)).last().unwrap_or(variable);
        let is_formatted = place.parent().parent().only(MACRO_CALL).is_some_and(|call| call.name() != "vec");
        let reads = |user: Node| {
            (user.is(METHOD_CALL_EXPR) && STD.reading_methods.has(user.name()))
                || (user.is(REF_EXPR) && user.child(MUT_KW).is_none())
                || (place.text() == "self" && user.is(METHOD_CALL_EXPR))
        };
        (place.text(), is_formatted || reads(place.parent()))
    };
    value.descendants_of(PATH_EXPR).filter(is_outer).map(place).collect()
}

/// A name that the code does not use yet.
pub fn free_name(wanted: &str, code: Node) -> String {
    let is_free = |name: &String| {
        !code.descendants().any(|node| {
            (node.is(PATH_EXPR) && node.text() == name)
                || (node.is(STRING) && node.text().contains(&format!("{{{name}")))
        })
    };
    let mut candidates =
        [wanted.to_owned(), format!("new_{wanted}")].into_iter().chain((2..).map(|number| format!("{wanted}{number}")));
    candidates.find(is_free).unwrap_or_default()
}
