//! The commas that ruff's `COM812` asks for, and that its formatter leaves out.

use crate::python::syntax::{File, Kind, Node, Role};
use crate::source::Source;

/// Adds one wherever a closing bracket stands on a later line than the last item. `None` if none is missing.
pub fn with_trailing_commas(code: &str) -> Option<String> {
    let file = File::parse(&Source::new("formatted.py", code)).ok()?;
    let mut places = Vec::from_iter(file.root().descendants().filter_map(missing_comma));
    places.sort_unstable();
    let commas = places.iter().map(|&place| (place..place, ","));
    (!places.is_empty()).then(|| file.source.edited(commas).text().to_owned())
}

fn missing_comma(owner: Node) -> Option<usize> {
    let (list, last) = match owner.kind() {
        Kind::Call => (owner, owner.children().filter(|child| child.role() != Role::Callee).last()?),
        Kind::Function => (owner.parameter_list()?, owner.parameters().last()?),
        Kind::Dict | Kind::List | Kind::Set => (owner, owner.children().last()?),
        _ => return None,
    };
    let rest = owner.file.text().get(last.end()..list.end().checked_sub(1)?)?;
    // A generator that has no brackets of its own shares those of the call, and takes no comma.
    let ends_its_line = rest.trim_start_matches(' ').starts_with(['\n', '#']);
    ends_its_line
        .then_some(last.end())
        .filter(|_| !last.is(Kind::Comprehension) || last.text().starts_with(['(', '[', '{']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_broken_list_gets_a_comma() {
        assert_eq!(with_trailing_commas("f(\n    a, b=[1]  # why\n)\n").unwrap(), "f(\n    a, b=[1],  # why\n)\n");
        assert_eq!(with_trailing_commas("def f(\n    a\n): ...\n").unwrap(), "def f(\n    a,\n): ...\n");
        for code in ["f(a, b)\n", "f(\n    a,\n)\n", "f(\n    a for a in b\n)\n", "x = (\n    a\n)\n"] {
            assert_eq!(with_trailing_commas(code), None, "{code}");
        }
    }
}
