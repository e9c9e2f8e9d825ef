//! The support module, which fixes add to a project as the last resort: what it holds, and where it goes.
//!
//! A fix only adds the import. The planner says on every pass which parts are needed, and the file is written last.

mod definitions;
mod import;
mod mentions;
mod module;
mod needs;
mod part;
mod placement;
mod retirement;
mod template;

use super::model::{Model, Value};
use super::sdk;
use super::syntax::{File, Kind, Node};
pub use definitions::is_still_written;
pub use module::Modules;
pub use needs::Needs;
pub use part::Part;
pub use retirement::retirement;

pub fn is_from_support<'a>(model: &Model<'a>, alias: Node<'a>) -> bool {
    alias.parent().is(Kind::ImportFrom) && model.imported_module(alias.parent()) == Some(Value::External(sdk::SUPPORT))
}

/// Does this support module hold nothing of the user's?
pub fn is_unedited(file: &File) -> bool {
    module::Module::read(file).is_unedited()
}

/// Every name that the project imports from a support module.
fn imported_names<'a>(model: &Model<'a>) -> impl Iterator<Item = Node<'a>> {
    model.all(Kind::Alias).filter(|&alias| is_from_support(model, alias))
}
