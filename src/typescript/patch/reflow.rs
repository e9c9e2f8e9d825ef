//! Breaks the lines that fixes made too long, where Prettier would. A file that keeps to no width is left alone.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::formatter::configured_width;
use super::layout::{moved_text, rewritten};
use crate::finding::Edit;
use crate::typescript::syntax::{File, Kind, Node, Style};

pub struct Reflow<'a> {
    style: &'a Style,
    width: Option<usize>,
    old_lines: FxHashSet<&'a str>,
}

impl<'a> Reflow<'a> {
    pub fn new(original: &'a File, old_lines: FxHashSet<&'a str>) -> Self {
        let style = original.style();
        let configured = configured_width(original).filter(|&width| style.width.is_some_and(|kept| kept < width + 20));
        Self { style, width: configured.or(style.width), old_lines }
    }

    /// One more level of breaks.
    pub fn edits(&self, file: &File) -> Vec<Edit> {
        let (mut edits, mut done) = (Vec::new(), 0);
        for node in file.root().descendants().filter(|_| self.width.is_some()) {
            if node.start() >= done
                && let Some((edit, end)) = self.edit(node)
            {
                edits.push(edit);
                done = end;
            }
        }
        edits
    }

    /// With the offset before which nothing else may change in this round.
    fn edit(&self, node: Node) -> Option<(Edit, usize)> {
        use Kind::*;
        let is_breakable = matches!(
            node.kind(),
            CallExpression
                | NewExpression
                | ObjectExpression
                | ObjectPattern
                | ArrayExpression
                | ObjectProperty
                | ImportDeclaration
                | IfStatement
                | VariableDeclarator
        );
        let line = node.file.source.line_at(Some(node).filter(|_| is_breakable)?.start());
        let text = &node.file.text()[line.clone()];
        if let Some(edit) = self.joined_call(node) {
            return Some((edit, node.end()));
        }
        if self.old_lines.contains(text) || node.ancestors().any(|outer| outer.is(TemplateLiteral)) {
            return None;
        }
        let code_end =
            node.file.comments_in(node.start()..line.end).first().map_or(line.end, |comment| comment.start - 1);
        let is_long = !self.fits(node, code_end);
        let edit = match node.kind() {
            CallExpression | NewExpression => self.broken_call(node, is_long, line.end)?,
            ObjectProperty if is_long || node.value()?.is(BinaryExpression) => self.broken_property(node, is_long)?,
            IfStatement if is_long => {
                let body = node.children().nth(1).filter(|body| !body.is(BlockStatement) && body.start() < line.end)?;
                self.on_next_line(node, body).filter(|_| self.fits(node, body.start()))?
            }
            VariableDeclarator if is_long => {
                let value = node.value().filter(|value| value.is(NewExpression) && value.start() < line.end)?;
                self.on_next_line(node, value)
                    .filter(|_| value.callee().is_some_and(|class| !self.fits(node, class.end() + 1)))?
            }
            ImportDeclaration if is_long && node.children().filter(|item| item.is(ImportSpecifier)).count() > 1 => {
                let items = Vec::from_iter(node.children().filter(|item| item.is(ImportSpecifier)));
                let braces = node.start() + node.text().find('{')?..node.start() + node.text().find('}')? + 1;
                self.one_per_line(node, braces, &items, self.style.object_comma)?
            }
            ObjectExpression | ArrayExpression | ObjectPattern if is_long && !self.leaves_room_for_next(node) => {
                let comma = if node.child(BindingRestElement).is_some() { "" } else { self.style.object_comma };
                self.one_per_line(node, node.range(), &Vec::from_iter(node.children()), comma)?
            }
            _ => return None,
        };
        Some((edit, node.end().max(line.end)))
    }

    /// Is the line of `node` within the width up to this offset?
    fn fits(&self, node: Node, end: usize) -> bool {
        let text = &node.file.text()[node.file.source.line_at(node.start()).start..end];
        self.width.is_none_or(|width| text.chars().count() + text.matches('\t').count() <= width)
    }

    /// A list that ends within the width stays whole if a bracket after it can be broken.
    fn leaves_room_for_next(&self, node: Node) -> bool {
        let line_end = node.file.source.line_at(node.start()).end;
        let next_bracket = node.file.text().get(node.end()..line_end).and_then(|rest| rest.find(['(', '{', '[']));
        next_bracket.is_some_and(|offset| self.fits(node, node.end() + offset + 1))
    }

    fn broken_call(&self, call: Node, is_long: bool, line_end: usize) -> Option<Edit> {
        if is_long && let Some(edit) = self.broken_chain(call) {
            return Some(edit);
        }
        let arguments = Vec::from_iter(call.arguments());
        let (&last, earlier) = arguments.split_last()?;
        let has_tall_argument =
            self.style.breaks_all_arguments && earlier.iter().any(|argument| argument.is_multiline());
        if !(is_long || has_tall_argument) || self.leaves_room_for_next(call) || call.callee_name() == "require" {
            return None;
        }
        let body = last.body().filter(|_| last.is_function()).unwrap_or(last);
        let opens_list = matches!(body.kind(), Kind::ObjectExpression | Kind::ArrayExpression | Kind::FunctionBody);
        let has_twin = earlier.last().is_some_and(|previous| previous.kind() == last.kind());
        let head_fits = body.start() < line_end && self.fits(call, body.start() + 1);
        let is_lone_text = earlier.is_empty() && last.is(Kind::TemplateLiteral) && last.is_multiline();
        if (opens_list && head_fits && !has_twin && !has_tall_argument) || is_lone_text {
            return None;
        }
        let before_first = call.children().take_while(|&child| child != arguments[0]).last()?.end();
        let open = before_first + call.file.text()[before_first..].find('(')?;
        self.one_per_line(call, open..call.end(), &arguments, self.style.argument_comma)
    }

    /// A call whose first argument got shorter may have room for its callback on its own line again.
    fn joined_call(&self, call: Node) -> Option<Edit> {
        let (first, last) = (call.argument(0)?, call.argument(1).filter(|last| last.next_sibling().is_none())?);
        let (source, body) = (&call.file.source, last.body().filter(|_| last.is_function())?);
        let is_changed = first.starts_line() && !self.old_lines.contains(&source.text()[source.line_at(first.start())]);
        let opens_list = matches!(body.kind(), Kind::ObjectExpression | Kind::FunctionBody);
        if !is_changed
            || !opens_list
            || first.is_multiline()
            || call.file.comments_in(call.range()) != call.file.comments_in(last.range())
        {
            return None;
        }
        let (open, head) = (call.callee()?.end(), &source.text()[last.start()..=body.start()]);
        let width = open - source.line_at(open).start + "(, ".len() + first.text().len() + head.len();
        let text = format!("({}, {})", first.text(), moved_text(last, last.range(), source.indentation_at(open)));
        let is_bare = source.text()[open..first.start()].trim() == "(";
        (is_bare && !head.contains('\n') && width <= self.width?).then(|| source.at(open..call.end()).replace(text))
    }

    /// `a.b().c().d()` on one line gets a line for each call.
    fn broken_chain(&self, call: Node) -> Option<Edit> {
        let mut links =
            Vec::from_iter(std::iter::successors(Some(call), |link| link.receiver()?.only(Kind::CallExpression)));
        links.retain(|link| link.callee().is_some_and(|callee| callee.is(Kind::StaticMemberExpression)));
        let is_plain_value = call.parent().is(Kind::ObjectProperty) || call.parent().is(Kind::VariableDeclarator);
        if links.len() < 2 || !is_plain_value || call.has_comment() || links[0].callee()?.is_multiline() {
            return None;
        }
        let indentation = format!("{}{}", call.indentation(), self.style.indent);
        let gap = |link: &Node| Some(link.receiver()?.end()).map(|end| (end..end, format!("\n{indentation}")));
        let breaks = links.iter().rev().map(gap).collect::<Option<Vec<_>>>()?;
        let is_unwrapped = breaks.iter().all(|(at, _)| call.file.text()[at.start..].starts_with(['.', '?']));
        is_unwrapped.then(|| call.location().replace(rewritten(call, call.range(), &indentation, &breaks)))
    }

    /// Moves the last part of a statement below its beginning.
    fn on_next_line(&self, statement: Node, part: Node) -> Option<Edit> {
        let before = statement.file.text()[..part.start()].strip_suffix(' ')?;
        let indentation = format!("{}{}", statement.indentation(), self.style.indent);
        let text = format!("\n{indentation}{}", moved_text(part, part.range(), &indentation));
        Some(statement.file.source.at(before.len()..part.end()).replace(text))
    }

    /// A long string, or a sum of strings, starts on the line after its key.
    fn broken_property(&self, property: Node, is_long: bool) -> Option<Edit> {
        let (key, value) = (property.key()?, property.value()?);
        let is_text = value.is(Kind::StringLiteral) || value.is(Kind::BinaryExpression);
        let is_short_key = key.text().len() < self.style.indent.len() + 3 && value.is(Kind::StringLiteral);
        let is_beside_key = property.file.text().get(key.end()..value.start()) == Some(": ");
        let gap = format!(":\n{}{}", property.indentation(), self.style.indent);
        let must_break =
            is_text && is_beside_key && !is_short_key && property.starts_line() && (is_long || value.is_multiline());
        must_break.then(|| property.file.source.at(key.end()..value.start()).replace(gap))
    }

    /// `brackets` covers the list with its brackets. `None` unless there is only punctuation between the items.
    fn one_per_line(&self, list: Node, brackets: Range<usize>, items: &[Node], last_comma: &str) -> Option<Edit> {
        let (source, text) = (&list.file.source, list.file.text());
        let starts = items.iter().map(|item| item.start()).chain([brackets.end - 1]);
        let ends = std::iter::once(brackets.start + 1).chain(items.iter().map(|item| item.end()));
        let is_bare =
            ends.zip(starts).all(|(end, start)| text.get(end..start).is_some_and(|gap| matches!(gap.trim(), "" | ",")));
        if !is_bare || items.first()?.start() > source.line_at(list.start()).end {
            return None;
        }
        let (outer, inner) = (list.indentation(), format!("{}{}", list.indentation(), self.style.indent));
        let lines = Vec::from_iter(items.iter().map(|&item| moved_text(item, item.range(), &inner)));
        let lines = lines.join(&format!(",\n{inner}"));
        Some(source.at(brackets.start + 1..brackets.end - 1).replace(format!("\n{inner}{lines}{last_comma}\n{outer}")))
    }
}
