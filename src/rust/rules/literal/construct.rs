//! The code that takes a literal's place: a constructor, then builders as far as they go, then assignments.

use super::fields::Field;
use crate::finding::Edit;
use crate::rust::api::{Constructor, Struct};
use crate::rust::patch::layout;
use crate::rust::rules::value;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// The first value, and the fields that are still to be set on it.
struct Start<'f, 'a> {
    callee: String,
    /// `None` if the callee is the whole of it.
    arguments: Option<Vec<String>>,
    rest: Vec<&'f Field<'a>>,
}

pub fn rewrite(literal: Node, name: &str, shape: &Struct, fields: &[Field]) -> Option<Edit> {
    let owner = literal.outer_nodes().find(|node| matches!(node.kind(), FN | CLOSURE_EXPR | CONST | STATIC));
    if owner.is_some_and(|owner| matches!(owner.kind(), CONST | STATIC) || owner.child(CONST_KW).is_some()) {
        return None;
    }
    let Some(start) = start(literal, shape, fields) else { return in_place(literal, fields) };
    let (room, below) = (layout::room(literal), layout::room_below(literal));
    let mut comments = comments(literal, fields);
    let builder = |field: &&Field| {
        let (method, parameter) = shape.builder(field.name).filter(|_| comments.is_empty())?;
        Some((method, field.argument(parameter)?))
    };
    let builders: Vec<_> = start.rest.iter().map_while(builder).collect();
    let first = |room, below| {
        let call = start
            .arguments
            .as_ref()
            .map_or(start.callee.clone(), |arguments| layout::call(&start.callee, arguments, room));
        layout::chain(call, &builders, room, below)
    };
    let assigned = &start.rest[builders.len()..];
    if assigned.is_empty() && comments.is_empty() {
        return Some(layout::replacement(literal, &first(room, below)));
    }
    let variable = value::free_name(&variable_name(name), literal);
    let is_assigned = |owner: &Option<Node>| assigned.iter().any(|field| Some(field.node) == *owner);
    let mut lines: Vec<_> = comments.extract_if(.., |(owner, _)| !is_assigned(owner)).map(|(_, text)| text).collect();
    let binding = format!("let mut {variable} = ");
    if assigned.is_empty() {
        lines.push(first(below.saturating_sub(4), below.saturating_sub(4)));
        return Some(placed(literal, &lines));
    }
    lines.push(format!("{binding}{};", first(below.saturating_sub(binding.len() + 5), below.saturating_sub(4))));
    for field in assigned {
        lines.extend(comments.extract_if(.., |(owner, _)| *owner == Some(field.node)).map(|(_, text)| text));
        lines.push(format!("{variable}.{} = {};", field.name, field.code()));
    }
    lines.push(variable);
    Some(placed(literal, &lines))
}

fn start<'f, 'a>(literal: Node<'a>, shape: &Struct, fields: &'f [Field<'a>]) -> Option<Start<'f, 'a>> {
    let path = literal.path()?.text();
    let base = literal.field_list()?.expression();
    let is_default = |base: &Node| base.name() == "default" && base.is(CALL_EXPR);
    if let Some(base) = base.filter(|base| !is_default(base)) {
        let is_whole = !base.is(FIELD_EXPR)
            && !base.is(PREFIX_EXPR)
            && fields.iter().all(|field| value::may_swap(field.value, base));
        return is_whole.then(|| Start { callee: layout::code(base), arguments: None, rest: fields.iter().collect() });
    }
    let try_all = |with_empty_texts| {
        shape.constructors().find_map(|constructor| construct(path, &constructor, shape, fields, with_empty_texts))
    };
    try_all(false).or_else(|| try_all(true))
}

/// `Tool { name: prefixed(&tool.name), ..tool }`, where each value reads only fields that are not yet assigned.
fn in_place(literal: Node, fields: &[Field]) -> Option<Edit> {
    let base = literal.field_list()?.expression().filter(|_| !literal.has_comments())?;
    let (binding, name) = (base.variable()?, base.text());
    let reads_old_value = |index: usize, used: Node| {
        let read = used.parent().only(FIELD_EXPR);
        fields[..index].iter().all(|assigned| read.is_some_and(|read| read.name() != assigned.name))
    };
    let is_sound = fields.iter().enumerate().all(|(index, field)| {
        binding.uses().into_iter().filter(|&used| field.value.contains(used)).all(|used| reads_old_value(index, used))
    });
    let assignments = fields.iter().map(|field| format!("{name}.{} = {};", field.name, field.code()));
    let lines: Vec<_> =
        [format!("let mut {name} = {name};")].into_iter().chain(assignments).chain([name.to_owned()]).collect();
    is_sound.then(|| placed(literal, &lines))
}

/// With `with_empty_texts`, an empty string takes the place of each text, which is assigned afterwards.
fn construct<'f, 'a>(
    path: &str,
    constructor: &Constructor,
    shape: &Struct,
    fields: &'f [Field<'a>],
    with_empty_texts: bool,
) -> Option<Start<'f, 'a>> {
    let find = |name: &str| fields.iter().find(|field| field.name == name);
    let (mut arguments, mut order) = (Vec::new(), Vec::new());
    for &parameter in &constructor.parameters {
        match find(parameter.field) {
            Some(_) if with_empty_texts && parameter.is_text => arguments.push("\"\"".to_owned()),
            field => {
                arguments.push(field?.argument(parameter)?);
                order.push(field?);
            }
        }
    }
    if let Some((name, value)) = constructor.implies {
        order.push(find(name).filter(|field| field.code() == value)?);
    }
    let is_needed = |field: &&Field| {
        let is_unset = field.code() == "None" && !shape.preset.has(field.name);
        let is_empty = field.value.is(CALL_EXPR) && ["default", "new"].contains(&field.value.name());
        let is_implied =
            field.name == "method" || (field.name == "extensions" && is_empty && !path.contains("Context"));
        !is_unset && !is_implied && !order.iter().any(|taken| taken.node == field.node)
    };
    let rest: Vec<_> = fields.iter().filter(is_needed).collect();
    order.extend(&rest);
    let is_sound = order.iter().enumerate().all(|(index, first)| {
        order[index..]
            .iter()
            .all(|second| first.node.start() <= second.node.start() || value::may_swap(second.value, first.value))
    });
    is_sound.then(|| Start { callee: format!("{path}::{}", constructor.name), arguments: Some(arguments), rest })
}

/// The comments between the fields, each with the field that it is about.
fn comments<'a>(literal: Node<'a>, fields: &[Field<'a>]) -> Vec<(Option<Node<'a>>, String)> {
    let source = &literal.file.source;
    let values: Vec<_> =
        fields.iter().map(|field| field.value).chain(literal.field_list().and_then(Node::expression)).collect();
    let loose = literal
        .file
        .comments(literal.range())
        .iter()
        .filter(|comment| !values.iter().any(|value| value.range().contains(&comment.start)));
    let described = |comment: &std::ops::Range<usize>| {
        let line = source.line_at(comment.start);
        let owner = fields.iter().find(|field| field.node.end() > line.start).map(|field| field.node);
        (owner, source.text()[comment.clone()].to_owned())
    };
    loose.map(described).collect()
}

/// Statements and their value, without braces where the literal is a block's own value.
fn placed(literal: Node, lines: &[String]) -> Edit {
    let code = match literal.parent().kind() {
        STMT_LIST if literal.starts_line() => lines.join("\n"),
        METHOD_CALL_EXPR | FIELD_EXPR | BIN_EXPR => layout::block("({", lines, "})"),
        _ => layout::block("{", lines, "}"),
    };
    layout::replacement(literal, &code)
}

/// The last word of a type's name.
fn variable_name(name: &str) -> String {
    let word = name[name.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
    if name == "ServerConfig" || name == "ClientConfig" { "info".to_owned() } else { word }
}
