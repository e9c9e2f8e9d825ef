//! What a name means through `use …::*`.

use super::{Meaning, Model, Resolved};
use crate::rust::api::NAMES;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

impl<'a> Model<'a> {
    /// All that the glob imports of a scope bring in under a name.
    pub fn through_globs(&self, scope: Node<'a>, name: &'a str) -> Vec<Resolved<'a>> {
        let mut all = Vec::new();
        self.search_globs(scope, name, &mut vec![scope], &mut all);
        all
    }

    fn search_globs(&self, scope: Node<'a>, name: &'a str, seen: &mut Vec<Node<'a>>, all: &mut Vec<Resolved<'a>>) {
        let asker = seen[0];
        let is_visible = |item: Node<'a>| {
            item.enclosing(USE).unwrap_or(item).child(VISIBILITY).is_some()
                || asker.children().next().is_some_and(|inner| self.is_within(inner, self.module_around(item)))
        };
        for glob in scope.globs().filter(|&glob| is_visible(glob)) {
            let source = glob.path().or_else(|| glob.enclosing(USE_TREE)?.path()).and_then(|path| self.resolve(path));
            let start = all.len();
            match source.map(|source| source.meaning) {
                Some(Meaning::Foreign(path)) if path[0] == "rmcp" && NAMES.is_exported(&path[1..].join("::"), name) => {
                    all.extend(self.select(Resolved::direct(Meaning::Foreign(path)), name));
                }
                Some(Meaning::Module(module)) if !seen.contains(&module) => {
                    seen.push(module);
                    match module.declarations(name).next() {
                        Some(own) => all.extend(self.find(module, name).filter(|_| is_visible(own))),
                        None => {
                            self.deeper(|| {
                                self.search_globs(module, name, seen, all);
                                Some(())
                            });
                        }
                    }
                }
                _ => {}
            }
            all[start..].iter_mut().for_each(|found| found.route.push(glob));
        }
    }
}
