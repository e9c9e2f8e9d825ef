//! Chooses how a behaviour of 1.x is kept: by native code, by the support module, or not at all.

use crate::finding::Finding;
use crate::python::model::Instance;
use crate::python::rules::{Context, Support};
use crate::python::support::{self, Part};

#[derive(Clone, Copy)]
pub enum Behaviour {
    GetContext,
    MountPath,
    Settings,
    StaticResourceContext,
}

/// What has the behaviour.
pub enum Subject<'a> {
    Server(Instance<'a>),
}

impl Behaviour {
    fn part(self) -> Part {
        match self {
            Self::GetContext => Part::GetContext,
            Self::MountPath => Part::MountPath,
            Self::Settings => Part::Settings,
            Self::StaticResourceContext => Part::StaticResourceContext,
        }
    }
}

impl<'a> Context<'a, '_> {
    /// Reports that a server loses a behaviour. The finding's fix is the native form, if the rule has one.
    pub fn keep(&self, behaviour: Behaviour, Subject::Server(server): Subject<'a>, finding: Finding) {
        if finding.fix.is_some() && !self.is_supported(server) {
            self.report(finding);
        } else if let Support::Missing(fix) = self.require(server, behaviour.part()) {
            self.report(finding.fix(fix));
        }
    }

    /// Did this server have the behaviour, from 1.x or from its support module?
    pub fn had(&self, server: Instance<'a>, behaviour: Behaviour) -> bool {
        self.origin.is_migrating() || self.has_part(server, behaviour.part())
    }

    /// Is the server built from a support module that holds the part already?
    pub fn has_part(&self, server: Instance<'a>, part: Part) -> bool {
        let holds_part = |text| support::parts_of(text).contains(&part);
        self.model.support_files.iter().any(|file| holds_part(file.text())) && self.is_supported(server)
    }
}
