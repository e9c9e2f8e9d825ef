//! Which files hold Python source.

use std::path::Path;

use crate::source::Source;

/// By the name alone. A script may have no extension, and [`is_python_source`] knows those too.
pub fn is_python(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["py", "pyi", "pyw"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn is_python_source(source: &Source) -> bool {
    holds_python(source.path(), source.text().as_bytes())
}

pub fn holds_python(path: &Path, bytes: &[u8]) -> bool {
    let first_line = || bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    is_python(path) || (path.extension().is_none() && starts_python(first_line()))
}

/// As `#!/usr/bin/env python3` and `#!/usr/bin/env -S uv run --script` do.
pub fn starts_python(first_line: &[u8]) -> bool {
    let Some(command) = first_line.strip_prefix(b"#!") else { return false };
    let mut words = command.split(|&byte| byte == b'/' || byte.is_ascii_whitespace());
    words.any(|word| word.starts_with(b"python") || word.starts_with(b"pypy") || word == b"uv" || word == b"pipx")
}
