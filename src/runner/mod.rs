//! Runs other programs, and leaves none of their processes behind. Only one runs at a time.

mod descendants;
mod process;
mod run;
mod sockets;
mod tail;
mod toolchain;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use process::{Pipes, Process, stop_on_interrupt};
pub use run::{Finished, end_of_output, run};
pub use tail::Tail;
pub use toolchain::{Entry, Generation, Installed, Job, Toolchain, path_text};

/// A program to start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    pub program: String,
    pub arguments: Vec<String>,
    /// Added to the environment of this process.
    pub environment: BTreeMap<String, String>,
    pub folder: Option<PathBuf>,
}

impl Launch {
    /// `None` for no words.
    pub fn of_words(words: &[String]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        Some(Self { program: program.clone(), arguments: arguments.to_vec(), ..Self::default() })
    }
}
