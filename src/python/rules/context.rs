//! What a rule is given, and where it leaves what it finds.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use crate::finding::{Finding, Safety, Severity};
use crate::python::model::{Instance, Model};
use crate::python::origin::Origin;
use crate::python::patch::Patch;
use crate::python::planner::{Behaviour, Planner, Subject};
use crate::python::support::Needs;

pub struct Context<'a, 'm> {
    pub model: &'m Model<'a>,
    pub origin: &'m Origin,
    pub planner: Planner<'a, 'm>,
    needs: RefCell<Needs>,
    findings: RefCell<Vec<Finding>>,
    notes: RefCell<Vec<&'static str>>,
    floor: Cell<u64>,
    features: RefCell<BTreeSet<&'static str>>,
}

impl<'a, 'm> Context<'a, 'm> {
    pub fn new(model: &'m Model<'a>, origin: &'m Origin) -> Self {
        let (needs, findings, features) = (RefCell::default(), RefCell::default(), RefCell::default());
        let planner = Planner::new(model);
        Self { model, origin, planner, needs, findings, notes: RefCell::default(), floor: Cell::new(0), features }
    }

    pub fn report(&self, finding: Finding) {
        self.findings.borrow_mut().push(finding);
    }

    /// Reports that a behaviour of 1.x is lost. The finding's fix is its native form, if the rule has one; the planner
    /// decides whether that is used.
    pub fn keep(&self, behaviour: Behaviour, subject: Subject<'a>, finding: Finding) {
        self.planner.keep(behaviour, subject, finding);
    }

    /// Did this server have the behaviour, from 1.x or from its support module?
    pub fn had(&self, server: Instance<'a>, behaviour: Behaviour) -> bool {
        self.origin.is_migrating() || self.planner.is_supported(server, behaviour)
    }

    /// For the summary of a fix: a change that comes with the new SDK, and not with any one edit.
    pub fn note(&self, note: &'static str) {
        self.notes.borrow_mut().push(note);
    }

    pub fn patch(&self) -> Patch<'a, 'm> {
        Patch::new(self.model)
    }

    /// For behaviour that differs from 1.x: a break in code that ran there, and else perhaps intended.
    pub fn severity_of_change(&self) -> Severity {
        if self.origin.is_migrating() { Severity::Error } else { Severity::Warning }
    }

    /// The code, as it now stands, needs at least this 2.x minor version.
    pub fn needs_minor(&self, minor: u64) {
        self.floor.set(self.floor.get().max(minor));
    }

    /// Lists a protocol feature, such as `elicitation`, in the inventory.
    pub fn uses(&self, feature: &'static str) {
        self.features.borrow_mut().insert(feature);
    }

    pub fn floor(&self) -> u64 {
        self.floor.get().max(self.needs.borrow().floor())
    }

    pub fn features(&self) -> BTreeSet<&'static str> {
        self.features.borrow().clone()
    }

    pub fn take_findings(&self) -> Vec<Finding> {
        let plan = self.planner.plan();
        self.needs.replace(plan.needs);
        let mut findings = self.findings.take();
        findings.extend(plan.findings);
        let mut fixes = findings.iter_mut().filter_map(|finding| finding.fix.as_mut());
        if let Some(fix) = fixes.find(|fix| fix.safety == Safety::Safe) {
            fix.notes.extend(self.notes.take().into_iter().map(str::to_owned));
        }
        findings
    }

    pub fn into_needs(self) -> Needs {
        self.needs.into_inner()
    }
}
