//! The support module that fixes add to a project: who needs which part of it, and where it goes.
//!
//! A fix only adds the import. Rules say on every pass which parts they rely on, and the file is written last.

mod import;
mod needs;
mod placement;
mod template;

use super::model::{Model, Value};
use super::sdk;
use super::syntax::{Kind, Node};
pub use needs::Needs;
pub use template::{Part, parts_of};

pub fn is_from_support<'a>(model: &Model<'a>, alias: Node<'a>) -> bool {
    alias.parent().is(Kind::ImportFrom) && model.imported_module(alias.parent()) == Some(Value::External(sdk::SUPPORT))
}
