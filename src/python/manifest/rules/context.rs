//! What every rule on requirements is given.

use crate::python::manifest::importers::Files;
use crate::python::manifest::list::{Manifests, Role};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::usage::{Code, Usage};
use crate::python::manifest::versions::dotted;

pub struct Context<'a> {
    pub files: Files<'a>,
    pub manifests: &'a Manifests,
    pub usage: &'a Usage,
    pub is_held_back: bool,
}

impl Context<'_> {
    /// Whether the project is on its way from 1.x to 2.x.
    pub fn is_moving(&self) -> bool {
        match self.usage.code {
            Code::Old => true,
            Code::Absent | Code::Both => false,
            Code::New | Code::Neutral => {
                !self.usage.support_modules.is_empty()
                    || self
                        .manifests
                        .named("mcp")
                        .iter()
                        .any(|(list, sdk)| list.role != Role::Foreign && is_old_only(sdk))
            }
        }
    }

    /// The lowest version of the SDK that the code runs on.
    pub fn floor(&self) -> Vec<u64> {
        if self.usage.floor == 0 { vec![2] } else { vec![2, self.usage.floor] }
    }

    pub fn target(&self) -> String {
        format!(">={},<3", dotted(&self.floor()))
    }
}

pub fn is_old_only(sdk: &Requirement) -> bool {
    !sdk.versions.admits_from(&[2])
}
