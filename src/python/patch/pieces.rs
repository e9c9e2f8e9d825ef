//! Templates whose pieces depend on what a project needs.

/// The pieces that are needed, joined.
pub fn chosen(pieces: &[(bool, &str)]) -> String {
    pieces.iter().filter(|(is_needed, _)| *is_needed).map(|&(_, code)| code).collect()
}
