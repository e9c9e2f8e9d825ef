//! The code of a function that may run before one of its statements.

use crate::python::syntax::{Kind, Node, Role};

pub struct Prefix<'a> {
    target: Node<'a>,
    /// The offset at which the prefix stops.
    end: usize,
    /// Simple statements, and the expressions in the heads of compound ones.
    pub run: Vec<Node<'a>>,
    /// Blocks from which the statement cannot be reached.
    pub exits: Vec<Vec<Node<'a>>>,
}

impl<'a> Prefix<'a> {
    pub fn before(function: Node<'a>, statement: Node<'a>) -> Self {
        Self::up_to(function, statement, statement.start())
    }

    /// With the whole of a loop, since any of it may have run in an earlier round.
    pub fn through(function: Node<'a>, repeat: Node<'a>) -> Self {
        Self::up_to(function, repeat, repeat.end())
    }

    fn up_to(function: Node<'a>, target: Node<'a>, end: usize) -> Self {
        let mut prefix = Self { target, end, run: Vec::new(), exits: Vec::new() };
        prefix.block(function.body().collect());
        prefix
    }

    fn block(&mut self, statements: Vec<Node<'a>>) {
        let Some(&last) = statements.last() else { return };
        let holds_target = statements.iter().any(|statement| statement.contains(self.target));
        let is_other_branch = last.parent().statement().contains(self.target)
            && matches!(last.parent().statement().kind(), Kind::If | Kind::Match);
        if !holds_target && (is_other_branch || is_exit(&statements)) {
            self.exits.push(statements);
            return;
        }
        let end = self.end;
        for statement in statements.into_iter().take_while(|statement| statement.start() < end) {
            match statement.kind() {
                Kind::If | Kind::For | Kind::While | Kind::Try | Kind::Match if !statement.is_async() => {
                    self.parts(statement)
                }
                Kind::With if statement.contains(self.target) => self.parts(statement),
                Kind::Return if statement.value().is_none_or(is_text) => self.exits.push(vec![statement]),
                _ => self.run.push(statement),
            }
        }
    }

    fn parts(&mut self, holder: Node<'a>) {
        let end = self.end;
        for part in holder.children().take_while(|part| part.start() <= end) {
            match part.kind() {
                Kind::Branch | Kind::Except | Kind::Case => self.parts(part),
                kind if !kind.is_statement() => self.run.push(part),
                _ if holder.child(part.role()) == Some(part) => self.block(holder.children_as(part.role()).collect()),
                _ => {}
            }
        }
    }
}

/// Does this block end the function, whatever happens in it?
fn is_exit(block: &[Node]) -> bool {
    let Some(&last) = block.last() else { return false };
    let may_be_caught = last.local_ancestors().any(|outer| outer.role() == Role::Body && outer.parent().is(Kind::Try));
    let jumps = block
        .iter()
        .flat_map(|statement| statement.executed())
        .any(|part| matches!(part.kind(), Kind::Break | Kind::Continue));
    matches!(last.kind(), Kind::Return | Kind::Raise) && !may_be_caught && !jumps
}

fn is_text(value: Node) -> bool {
    value.kind().is_constant() || value.is(Kind::FString) && value.children().all(|part| part.is(Kind::Name))
}
