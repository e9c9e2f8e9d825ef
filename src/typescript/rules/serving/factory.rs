//! The statements that build a server, and their move into a function.

use super::stdio::{CONNECT_STDIO, SERVE_INSTANCE};
use crate::tree::layout::indented;
use crate::typescript::model::Model;
use crate::typescript::patch::{Patch, moved_text, rewritten};
use crate::typescript::syntax::{Kind, Node};

pub struct Building<'a> {
    /// The variable that holds the server.
    pub name: Node<'a>,
    /// Its declaration, then each statement that sets the server up.
    pub statements: Vec<Node<'a>>,
    /// The uses of the variable that connect or close the server.
    pub serving_uses: Vec<Node<'a>>,
}

impl<'a> Building<'a> {
    /// `None` if the server is also used in a way that could not move with it.
    pub fn of(server: Node<'a>) -> Option<Self> {
        Self::declared_by(server, server.own_declaration()?)
    }

    /// The same for `export const server = ...`.
    pub fn of_export(server: Node<'a>) -> Option<Self> {
        let declaration = server.parent().parent();
        let export =
            declaration.parent().only(Kind::ExportDeclaration).filter(|_| declaration.children().count() == 1)?;
        Self::declared_by(server, export)
    }

    fn declared_by(server: Node<'a>, declaration: Node<'a>) -> Option<Self> {
        let name = server.binding()?;
        server.definition().filter(|value| value.is_call())?;
        let (serving_uses, other_uses): (Vec<_>, Vec<_>) =
            name.references().partition(|&reference| is_serving_use(reference));
        let block = declaration.parent();
        let mut statements = vec![declaration];
        for reference in other_uses {
            let statement = reference.statement_in(block)?;
            let is_plain =
                matches!(statement.kind(), Kind::ExpressionStatement | Kind::IfStatement) || statement.is_loop();
            let is_each =
                |node: Node| node.is_function() && node.passed_to().is_some_and(|call| call.callee_name() == "forEach");
            let sets_up =
                |node: Node| node.binding() == Some(name) && (node.owner() == name.owner() || is_each(node.owner()));
            let leaves =
                statement.executed().any(|node| matches!(node.kind(), Kind::ReturnStatement | Kind::BreakStatement));
            let follows_serving = serving_uses
                .iter()
                .any(|used| statement.contains(*used) || used.owner() == name.owner() && *used < statement);
            if !is_plain
                || leaves
                || follows_serving
                || statement < declaration
                || !statement.descendants().any(sets_up)
            {
                return None;
            }
            if statements.last() != Some(&statement) {
                statements.push(statement);
            }
        }
        Some(Self { name, statements, serving_uses })
    }

    /// The call that gives the finished server, if there is one already.
    pub fn existing_call(&self) -> Option<Node<'a>> {
        self.name.definition().filter(|value| self.statements.len() == 1 && value.is(Kind::CallExpression))
    }

    /// Could the statements stand right above `place`?
    pub fn can_move_to(&self, place: Node<'a>) -> bool {
        self.statements.iter().all(|statement| can_move(*statement, place, Some(self.name)))
    }

    /// Moves the statements into a function, and gives its name. It goes above `place`, or else where they ended.
    /// `then` is code to follow it, in which `{}` stands for the name.
    pub fn extract(&self, patch: &mut Patch<'_, 'a>, place: Option<Node<'a>>, then: &str) -> String {
        let last = self.statements[self.statements.len() - 1];
        let (file, style) = (last.file, last.file.style());
        let outer = place.unwrap_or(last).indentation();
        let inner = format!("{outer}{}", style.indent);
        let runs = Vec::from_iter(self.statements.chunk_by(|one, next| one.next_sibling() == Some(*next)));
        let range_of = |run: &[Node]| start_of(run[0])..run[run.len() - 1].end_with_comment();
        // If the server is exported, its function is too.
        let first = self.statements[0];
        let keyword = first
            .first_child()
            .filter(|_| first.is_export())
            .map(|declared| (first.start()..declared.start(), String::new()));
        let removed = |run: &[Node]| if run[0] == first { keyword.as_slice() } else { &[] };
        let body = Vec::from_iter(runs.iter().map(|run| rewritten(run[0], range_of(run), &inner, removed(run))));
        let export = if keyword.is_some() { "export " } else { "" };
        let name = patch.new_name(file, &["createServer", "createMcpServer"]);
        // TypeScript forgets in a declared function what the checks above it have shown, and `this` is another there.
        let mut earlier =
            std::iter::successors(place.unwrap_or(last).previous_sibling(), |node| node.previous_sibling());
        let uses_this = self
            .statements
            .iter()
            .flat_map(|statement| statement.descendants())
            .any(|node| node.is(Kind::ThisExpression));
        let is_nested = !place.unwrap_or(last).parent().is_root();
        let (head, tail) =
            if uses_this || is_nested || (file.is_typescript && earlier.any(|node| node.is(Kind::IfStatement))) {
                (format!("const {name} = () => {{"), style.semicolon)
            } else {
                (format!("function {name}() {{"), "")
            };
        let (body, server) = (body.join(&format!("\n\n{inner}")), self.name.text());
        let mut code =
            format!("{export}{head}\n{inner}{body}\n\n{inner}return {server}{}\n{outer}}}{tail}", style.semicolon);
        if !then.is_empty() {
            code += &format!("\n\n{}", indented(&then.replace("{}", &name), outer).trim_end());
        }
        for (index, run) in runs.iter().enumerate() {
            if place.is_none() && index == runs.len() - 1 {
                patch.replace_range(file, range_of(run), code.as_str());
            } else {
                patch.remove_lines(run[0], range_of(run));
            }
        }
        if let Some(start) = place.map(Node::start_with_comments) {
            patch.replace_range(file, start..start, format!("{code}\n\n{outer}"));
        }
        name
    }
}

/// With its comments, unless they head the file.
fn start_of(statement: Node) -> usize {
    if statement.previous_sibling().is_none() && statement.parent().is_root() {
        statement.start()
    } else {
        statement.start_with_comments()
    }
}

pub fn is_serving_use(reference: Node) -> bool {
    let is_helper = |call: Node| SERVE_INSTANCE.is_called_by(call) || CONNECT_STDIO.is_called_by(call);
    let method = reference.accessed().filter(|member| member.called().is_some());
    method.is_some_and(|method| matches!(method.name(), "connect" | "close"))
        || reference.passed_to().is_some_and(is_helper)
}

/// Would every name in `code`, but `own`, mean the same in a function that stands above `place`?
pub fn can_move(code: Node, place: Node, own: Option<Node>) -> bool {
    let keeps_this = |this: Node| this.this_owner() == place.this_owner();
    let is_visible = |name: Node| {
        Some(name) == own || (name.is_visible_at(place) && !(place.contains(name) && name.owner() != place.owner()))
    };
    code.free_names().all(is_visible) && code.descendants().filter(|node| node.is(Kind::ThisExpression)).all(keeps_this)
}

/// A function that makes the call. TypeScript would forget in it what a check has shown of a property or a `let`.
pub fn as_factory<'a>(model: &Model<'a>, call: Node<'a>, indentation: &str) -> Option<String> {
    let callee = call.callee()?;
    let is_hoisted =
        callee.binding().is_some_and(|name| matches!(name.parent().kind(), Kind::Function | Kind::ImportSpecifier));
    let takes_nothing = model.callees(call).all(|function| function.parameters().next().is_none());
    if is_hoisted && takes_nothing && call.argument(0).is_none() {
        return Some(callee.text().to_owned());
    }
    let is_checked = |node: Node<'a>| {
        let can_change = node.is_member() || node.references().any(Node::is_written);
        let mut tests =
            node.owner().executed().filter_map(|statement| statement.only(Kind::IfStatement)?.first_child());
        can_change && tests.any(|test| test.start() < node.start() && test.text().contains(node.text()))
    };
    let mut parts = call.arguments().flat_map(Node::executed);
    let is_lost = parts.any(|node| node.is(Kind::AwaitExpression) || (call.file.is_typescript && is_checked(node)));
    (!is_lost).then(|| format!("() => {}", moved_text(call, call.range(), indentation)))
}
