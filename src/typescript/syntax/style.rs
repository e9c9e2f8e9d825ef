//! How a file is laid out, so that what a fix adds looks the same.

use super::{File, Kind};

const COMMON_WIDTHS: [usize; 3] = [80, 100, 120];

const MAX_COLUMNS: usize = 200;

pub struct Style {
    pub quote: char,
    /// `;`, or nothing.
    pub semicolon: &'static str,
    pub indent: String,
    /// What follows the last item of a list that has a line for each: `,` or nothing.
    pub object_comma: &'static str,
    pub argument_comma: &'static str,
    /// What stands inside the braces of `{ name }`.
    pub brace_space: &'static str,
    /// The narrowest usual width that the code keeps to, if there is one.
    pub width: Option<usize>,
    /// Does a call have a line for each argument once one but the last takes several?
    pub breaks_all_arguments: bool,
}

impl Style {
    pub(super) fn of(file: &File) -> Self {
        let strings = file.all(Kind::StringLiteral).filter(|string| !string.parent().is(Kind::JSXAttribute));
        // A compiler writes the paths of `require` in its own quotes, at the top.
        let prefers_single = majority(strings.take(200).map(|string| string.text().starts_with('\'')));
        let is_simple =
            |kind| matches!(kind, Kind::ExpressionStatement | Kind::ImportDeclaration | Kind::ReturnStatement);
        let statements = file.root().descendants().filter(|node| is_simple(node.kind()));
        let has_semicolons = majority(statements.take(50).map(|statement| statement.text().ends_with(';')));
        let braces = file.all(Kind::ImportSpecifier).filter(|item| item.previous_sibling().is_none());
        let hugs_braces = majority(braces.map(|item| file.text()[..item.start()].ends_with('{')));
        let object_comma = trailing_comma(file, Kind::ObjectExpression).unwrap_or(",");
        Self {
            quote: if prefers_single == Some(true) { '\'' } else { '"' },
            semicolon: if has_semicolons == Some(false) { "" } else { ";" },
            indent: indent(file).unwrap_or("  ").to_owned(),
            object_comma,
            argument_comma: trailing_comma(file, Kind::CallExpression).unwrap_or(object_comma),
            brace_space: if hugs_braces == Some(true) { "" } else { " " },
            width: width(file),
            breaks_all_arguments: breaks_all_arguments(file),
        }
    }

    /// Restyles code of our own, which has double quotes, semicolons and two spaces.
    pub fn restyled(&self, code: &str) -> String {
        let line = |line: &str| {
            let code = line.trim_start_matches(' ');
            let indentation = self.indent.repeat((line.len() - code.len()) / 2);
            if code.starts_with("//") || code.starts_with("/*") {
                return format!("{indentation}{code}");
            }
            let code = code.strip_suffix(';').map_or(code.to_owned(), |code| format!("{code}{}", self.semicolon));
            let code = if self.brace_space.is_empty() { code.replace("{ ", "{").replace(" }", "}") } else { code };
            format!("{indentation}{}", code.replace('"', &self.quote.to_string()))
        };
        Vec::from_iter(code.split('\n').map(line)).join("\n")
    }

    /// For text of our own, which needs no escapes.
    pub fn quoted(&self, text: &str) -> String {
        format!("{0}{text}{0}", self.quote)
    }
}

/// `None` if there are no votes.
fn majority(votes: impl Iterator<Item = bool>) -> Option<bool> {
    votes.map(|vote| if vote { 1 } else { -1 }).reduce(|sum: i32, vote| sum + vote).map(|sum| sum > 0)
}

fn indent(file: &File) -> Option<&str> {
    let nested = file.root().descendants().filter(|node| {
        let parent = node.parent();
        let is_list =
            parent.is_block() || parent.is_call() || matches!(parent.kind(), Kind::ObjectExpression | Kind::ClassBody);
        is_list && !parent.is(Kind::Program) && node.starts_line()
    });
    nested.filter_map(|node| node.indentation().strip_prefix(node.parent().indentation())).find(|unit| !unit.is_empty())
}

fn trailing_comma(file: &File, kind: Kind) -> Option<&'static str> {
    let last_items =
        file.all(kind).filter_map(|list| list.children().last().filter(|last| last.start() > list.start()));
    let on_own_line = last_items.filter(|last| last.starts_line()).take(50);
    let has_comma = majority(on_own_line.map(|last| file.text()[last.end()..].starts_with(',')))?;
    Some(if has_comma { "," } else { "" })
}

/// A formatter cannot break a string or a comment, so only a line that ends in an opening bracket, or has several
/// items on it, shows how wide code may be.
fn width(file: &File) -> Option<usize> {
    let items = file.root().descendants().filter(|node| {
        let parent = node.parent();
        let is_list = parent.is_call() || matches!(parent.kind(), Kind::ObjectExpression | Kind::LogicalExpression);
        let is_unbreakable =
            node.is(Kind::TemplateLiteral) || matches!(parent.callee_name(), "require" | "it" | "test" | "describe");
        is_list && node.start() > parent.start() && !node.starts_line() && !is_unbreakable
    });
    let columns = items.map(|item| {
        let line = file.source.line_at(item.start());
        let has_neighbour = item.previous_sibling().is_some_and(|previous| previous.start() > item.parent().start());
        let comment = file.comments_in(item.start()..line.end).first().map(|comment| comment.start - 1);
        let end = if has_neighbour { comment.unwrap_or(line.end) } else { item.end().min(line.end) };
        file.text()[line.start..end].chars().take(MAX_COLUMNS).count()
    });
    let columns = Vec::from_iter(columns);
    let overflowing = |width: usize| columns.iter().filter(|&&column| column > width).count();
    // Code that is laid out by hand may still keep to the widest as a rule.
    let is_usual = |&width: &usize| overflowing(width) * 10 < columns.len();
    COMMON_WIDTHS.into_iter().find(|&width| overflowing(width) == 0).or(Some(COMMON_WIDTHS[2]).filter(is_usual))
}

fn breaks_all_arguments(file: &File) -> bool {
    let arguments = file.all(Kind::CallExpression).flat_map(|call| call.arguments());
    let tall = arguments.filter(|argument| argument.is(Kind::ObjectExpression) && argument.is_multiline());
    majority(tall.filter(|object| object.next_sibling().is_some()).map(|object| object.starts_line())) != Some(false)
}
