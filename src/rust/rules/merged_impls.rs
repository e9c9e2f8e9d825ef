//! `rmcp-annotated`, for a trait that is implemented for two types that are now one, such as `Content` and `RawContent`.

use rustc_hash::FxHashMap;

use super::Context;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::rust::api::NAMES;
use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// A word of the header of an impl block, by what it means on rmcp 3.
#[derive(PartialEq, Eq, Hash)]
enum Word<'a> {
    Rmcp(&'a str),
    Own(Node<'a>),
    Other(&'a str),
}

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let mut first_blocks = FxHashMap::default();
    for block in model.all(IMPL).filter(|block| block.implemented().is_some()) {
        let header = header(model, block);
        let merged = header.iter().find_map(|word| match word {
            Word::Rmcp(name) if NAMES.renamed.values().any(|new| new == name) => Some(*name),
            _ => None,
        });
        let Some(name) = merged.filter(|_| block.enclosing(MACRO_RULES).is_none()) else { continue };
        let conditions = model.ancestors_in_crate(block).filter_map(|item| item.attribute("cfg"));
        let conditions = Vec::from_iter(conditions.map(Node::text));
        let first = *first_blocks.entry((model.crate_root(block), conditions, header)).or_insert(block);
        if first != block {
            context.report_all(conflict(first, block, name));
        }
    }
}

fn header<'a>(model: &Model<'a>, block: Node<'a>) -> Vec<Word<'a>> {
    let word = |node: Node<'a>| match node.kind() {
        PATH_TYPE => {
            let path = node.path()?;
            match model.api_behind(path) {
                // `Annotated<RawContent>` is what it holds.
                Some(api) => (api.name != "Annotated").then_some(Word::Rmcp(api.name)),
                None => Some(model.own(path).map_or(Word::Other(path.text()), Word::Own)),
            }
        }
        AMP | MUT_KW | L_BRACK | L_PAREN | INT_NUMBER => Some(Word::Other(node.text())),
        _ => None,
    };
    let without_arguments = |word: Word<'a>| match word {
        Word::Other(text) => Word::Other(text.split('<').next().unwrap_or(text)),
        known => known,
    };
    block.types().flat_map(Node::descendants).filter_map(word).map(without_arguments).collect()
}

fn conflict(first: Node, second: Node, name: &str) -> Option<Finding> {
    let implemented = second.implemented()?;
    let message =
        format!("`{}` is implemented twice for `{name}`, into which rmcp 3 merged two types", implemented.name());
    let finding = Finding::error(Rule::RmcpAnnotated, implemented.location(), message);
    let help = "keep one of the two blocks; remove the one that only calls the other, which would now call itself";
    Some(finding.label(first.implemented()?.location(), "the other block").help(help))
}
