//! Requirements in Python manifests and launch files, read and edited by span.

mod declared;
mod environment;
#[cfg(test)]
mod fuzz;
mod importers;
mod install;
mod kind;
mod list;
mod locked;
mod marker;
mod mentions;
mod packages;
mod plain_lines;
mod read;
mod requirement;
mod rules;
mod usage;
mod versions;

use crate::finding::{Finding, Problem};
pub use declared::{Declared, FASTMCP_MAJORS};
pub use importers::{Files, is_test};
pub use install::install_command;
pub use kind::Kind;
use list::Manifests;
pub use plain_lines::plain_lines;
pub use read::{included_lists, validate};
pub use usage::{Code, Fastmcp, Usage};

/// What one project installs, in every way that it has.
pub struct Installs<'a> {
    files: Files<'a>,
    manifests: Manifests,
    is_held_back: bool,
}

impl<'a> Installs<'a> {
    pub fn read(files: Files<'a>) -> Self {
        let manifests = read::project(files);
        Self { is_held_back: rules::is_held_back(files, &manifests), files, manifests }
    }

    pub fn declared(&self) -> Declared {
        Declared::of(&self.manifests, self.is_held_back)
    }

    /// Whether something that no safe fix can change keeps the project on 1.x.
    pub fn is_held_back(&self) -> bool {
        self.is_held_back
    }

    /// What must change for the project to install on the new SDK.
    pub fn check_move(&self, usage: &Usage) -> Vec<Finding> {
        rules::check_move(&self.context(usage))
    }

    /// What must change for the project to keep installing on the SDK that its code needs.
    pub fn check_pins(&self, usage: &Usage) -> Vec<Finding> {
        rules::check_pins(&self.context(usage))
    }

    /// Files that may name the SDK, and are not well-formed.
    pub fn problems(&self) -> &[Problem] {
        &self.manifests.problems
    }

    /// Files that are not well-formed, and cannot name it.
    pub fn skipped(&self) -> &[Problem] {
        &self.manifests.skipped
    }

    fn context<'b>(&'b self, usage: &'b Usage) -> rules::Context<'b> {
        rules::Context { files: self.files, manifests: &self.manifests, usage, is_held_back: self.is_held_back }
    }
}
