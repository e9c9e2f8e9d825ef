//! A name that is imported from the standalone `fastmcp` or from the SDK, whichever is installed.

use super::Model;
use crate::python::manifest::Declared;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};

/// Which of the two libraries the project installs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Installed {
    /// It brings the SDK with it.
    Fastmcp,
    SdkAlone,
    #[default]
    Unknown,
}

impl Installed {
    pub fn by(declared: &Declared) -> Self {
        match (&declared.fastmcp, &declared.requirement) {
            (Some(_), _) => Self::Fastmcp,
            (None, Some(_)) => Self::SdkAlone,
            (None, None) => Self::Unknown,
        }
    }
}

impl<'a> Model<'a> {
    /// Is this the one of two such imports that the project, as it is installed, does not get its name from?
    pub fn is_idle_alternative(&self, alias: Node<'a>) -> bool {
        let holder = alias.parent().parent();
        let Some(attempt) = holder.only(Kind::Except).map_or(holder, Node::parent).only(Kind::Try) else {
            return false;
        };
        let imports = |is_library: fn(&str) -> bool| {
            let is_from_it = |other: &Node<'a>| {
                other.is(Kind::Alias) && self.import_path(*other).is_some_and(|path| is_library(&path))
            };
            alias.variable().filter(|&other| attempt.contains(other)).find(is_from_it)
        };
        let of_fastmcp = imports(|path| sdk::is_within(path, "fastmcp"));
        let Some((of_fastmcp, of_sdk)) = of_fastmcp.zip(imports(sdk::is_sdk_path)) else { return false };
        let is_sdk_tried_first = of_sdk.parent().parent_as(Role::Body) == Some(attempt);
        match self.installed {
            _ if is_sdk_tried_first => alias == of_fastmcp,
            Installed::SdkAlone => alias == of_fastmcp,
            Installed::Fastmcp => alias == of_sdk,
            Installed::Unknown => false,
        }
    }
}
