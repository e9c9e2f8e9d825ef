//! What every rule on requirements is given.

use crate::python::manifest::importers::Files;
use crate::python::manifest::list::{Manifests, Role};
use crate::python::manifest::requirement::{Frozen, NEW_FASTMCP, Requirement};
use crate::python::manifest::usage::{Code, Usage};
use crate::python::manifest::versions::dotted;

pub const FASTMCP_TARGET: &str = ">=4,<5";

pub struct Context<'a> {
    pub files: Files<'a>,
    pub manifests: &'a Manifests,
    pub usage: &'a Usage,
    pub is_held_back: bool,
}

impl Context<'_> {
    /// Whether the project is on its way from 1.x to 2.x.
    pub fn is_moving(&self) -> bool {
        let has_cap = || {
            let mut requirements = self.manifests.named("mcp").into_iter();
            requirements.any(|(list, sdk)| list.role != Role::Foreign && sdk.is_old_only())
        };
        match self.usage.code {
            Code::Old => true,
            Code::Both => false,
            Code::Absent => self.usage.is_migrating,
            Code::New | Code::Neutral => self.usage.is_migrating || !self.usage.support_modules.is_empty() || has_cap(),
        }
    }

    /// Whether the code runs only on 2.x, or will once it is fixed.
    pub fn needs_new_sdk(&self) -> bool {
        let is_on_new_fastmcp =
            self.usage.fastmcp.is_some_and(|fastmcp| fastmcp.major == NEW_FASTMCP && !fastmcp.is_open);
        self.is_moving() || self.usage.code == Code::New || is_on_new_fastmcp
    }

    /// The lowest version of the SDK that the code runs on.
    pub fn floor(&self) -> Vec<u64> {
        if self.usage.floor == 0 { vec![2] } else { vec![2, self.usage.floor] }
    }

    /// The specifier that the SDK gets.
    pub fn target(&self) -> String {
        format!(">={},<3", dotted(&self.floor()))
    }

    /// The specifier that a requirement on the SDK or on `fastmcp` gets.
    pub fn target_of(&self, requirement: &Requirement) -> String {
        if requirement.is_fastmcp() { FASTMCP_TARGET.to_owned() } else { self.target() }
    }
}

/// How to give a specifier to a requirement that no fix can edit.
pub fn by_hand(name: &str, frozen: Frozen, specifier: &str) -> String {
    match frozen {
        Frozen::Hashes => format!("the file has hashes, so it is not edited: regenerate it with `{name}{specifier}`"),
        Frozen::Direct => format!("replace the URL or path with `{name}{specifier}`"),
        Frozen::Computed => format!("make it `{name}{specifier}`"),
    }
}
