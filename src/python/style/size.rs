//! ruff's limits on the size of a function, and how it counts.

use crate::python::syntax::{Kind, Node, Role};

pub struct SizeRule {
    pub code: &'static str,
    /// The setting for the limit, under ruff's `lint`.
    pub key: &'static str,
    pub default_limit: usize,
    pub size_of: fn(Node) -> usize,
}

pub const SIZE_RULES: [SizeRule; 2] = [
    SizeRule { code: "C901", key: "mccabe.max-complexity", default_limit: 10, size_of: complexity },
    SizeRule { code: "PLR0915", key: "pylint.max-statements", default_limit: 50, size_of: statements },
];

fn complexity(function: Node) -> usize {
    let is_fork = |node: &Node| match node.kind() {
        Kind::Function | Kind::If | Kind::For | Kind::While | Kind::Except => true,
        Kind::Branch => node.child(Role::Test).is_some(),
        Kind::Try => node.child(Role::Else).is_some(),
        Kind::Case => !matches_anything(*node),
        _ => false,
    };
    function.descendants().filter(is_fork).count()
}

fn matches_anything(case: Node) -> bool {
    let mut header = case.children().filter(|part| !part.kind().is_statement());
    let is_bare_name = |pattern: Node| pattern.text() == "_" || pattern.text() == pattern.name();
    header.next().is_some_and(is_bare_name) && header.next().is_none()
}

/// Those in the blocks of a function, or of any other statement or clause.
fn statements(holder: Node) -> usize {
    let count = |node: Node| match node.kind() {
        Kind::Return => 0,
        Kind::Class => 1,
        Kind::For => statements(node),
        Kind::Try => {
            let has = |role| usize::from(node.child(role).is_some());
            let has_several_handlers = node.children().filter(|part| part.is(Kind::Except)).count() > 1;
            1 + has(Role::Else) + 2 * has(Role::Finally) + usize::from(has_several_handlers) + statements(node)
        }
        Kind::Branch | Kind::Case | Kind::Except => 1 + statements(node),
        kind if kind.is_statement() => 1 + statements(node),
        _ => 0,
    };
    holder.children().map(count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::python::syntax::File;
    use crate::source::Source;

    const EVERY_BLOCK: &str = "
def sample(items):
    for item in items:
        if item:
            continue
        elif items:
            break
        else:
            pass
    while items:
        with items as entered:
            del entered
    try:
        items = [item for item in items if item]
    except KeyError:
        pass
    except ValueError:
        raise
    else:
        pass
    finally:
        pass
    match items:
        case [first] if first:
            pass
        case []:
            pass
        case other:
            return other
    class Inner:
        def method(self):
            if self:
                pass
    def inner():
        assert items
    return inner
";

    /// The figures are those that ruff prints when both limits are 0.
    #[test]
    fn sizes_are_counted_as_ruff_counts_them() {
        let file = File::parse(&Source::new("sample.py", EVERY_BLOCK)).unwrap();
        let function = file.all(Kind::Function).next().unwrap();
        assert_eq!([complexity(function), statements(function)], [13, 30]);
    }
}
