//! How to recognise the support module that fixes add to a project.

pub const MODULE: &str = "_mcp_compat";

/// For a project that has a module of its own under the usual name.
pub const SPARE_MODULE: &str = "_mcp_1x_compat";

/// Starts the comment that names a written module's parts. It is a stored format: later releases read it.
pub const HEADER: &str = "# Written by mcp-migrate (format 1), and yours to edit. Parts:";

/// Fixes write it beside an import of the module, and it goes when that import does.
pub const SCRIPT_COMMENT: &str = "# started as a script";

pub fn is_module_name(name: &str) -> bool {
    [MODULE, SPARE_MODULE].contains(&name)
}

/// Did a fix write this file? A module of the user's own may have the same name.
pub fn is_support_file(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), HEADER).any(|at| at == 0 || text[..at].ends_with('\n'))
}
