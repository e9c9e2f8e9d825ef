//! What a lock file or a virtual environment holds.

use super::requirement::NEW_FASTMCP;
use crate::finding::Location;

/// A version that a lock file holds.
#[derive(Debug)]
pub struct Locked {
    pub location: Location,
    pub name: String,
    pub release: Vec<u64>,
    pub refresh: Refresh,
    /// The project or a member of its workspace requires it, and not just some other package.
    pub is_direct: bool,
}

#[derive(Clone, Debug)]
pub enum Refresh {
    /// A command that ends in the package's name.
    Package(String),
    /// A command that refreshes the whole file.
    Whole(String),
    Unknown,
}

/// A package from an index that depends on the SDK or on `fastmcp`, and was resolved with 1.x.
#[derive(Debug)]
pub struct Dependent {
    pub name: String,
    pub release: Vec<u64>,
    /// Its own requirement rules the new major out.
    pub needs_old: bool,
    pub seen: Seen,
    /// Its entry in the lock file, or the requirement that installed it.
    pub location: Location,
}

#[derive(Clone, Copy, Debug)]
pub enum Seen {
    Locked,
    Installed,
}

impl Locked {
    pub fn is_fastmcp(&self) -> bool {
        self.name != "mcp"
    }

    pub fn is_old(&self) -> bool {
        self.release[0] < if self.is_fastmcp() { NEW_FASTMCP } else { 2 }
    }
}
