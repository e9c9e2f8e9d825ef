//! The rules about the protocol, which every language has under the same names.

use crate::finding::Finding;
use crate::typescript::model::Model;

pub fn check(_model: &Model, _findings: &mut Vec<Finding>) {}
