//! The checker for `--pin-only`, which keeps a project running on the SDK that its code needs.

use bumpalo::Bump;

use super::load::Loader;
use super::manifest::{self, Files, Installs, Usage};
use super::model::{Installed, Model};
use super::modules::Modules;
use super::rules::Context;
use super::style::Styles;
use super::{origin_of, survey};
use crate::finding::Problem;
use crate::language::{Analysis, Checker};
use crate::project::Project;
use crate::rule::Rule;
use crate::source::Source;

#[derive(Default)]
pub struct PinChecker {
    loader: Loader,
}

impl Checker for PinChecker {
    fn check(&mut self, project: &Project) -> Analysis {
        let (modules, arena) = (Modules::of(project), Bump::new());
        let loaded = self.loader.load(project, &modules, false);
        let parse = |source: &_| self.loader.parse(source);
        let installs = Installs::read(Files { project, parse: &parse });
        let declared = installs.declared();
        let styles = Styles::default();
        let model = Model::new(project, &modules, &loaded.files, Installed::by(&declared), &styles, &arena);
        let imports = survey::imports(&model);
        let origin = origin_of(&model, declared, &imports, None);
        let inventory = survey::inventory(&Context::new(&model, &origin), &imports);
        let usage = Usage { code: origin.code, fastmcp: origin.fastmcp, imports, ..Usage::default() };
        Analysis {
            findings: installs.check_pins(&usage),
            problems: [&loaded.problems, installs.problems()].concat(),
            skipped: [&loaded.skipped, installs.skipped()].concat(),
            inventory,
        }
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        manifest::validate(source)
    }

    fn runs(&self, rule: Rule) -> bool {
        rule == Rule::UnboundedRequirement
    }
}
