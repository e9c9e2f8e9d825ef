//! Where fastmcp ends the description that it takes from a docstring.

use super::tables::TABLES;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Sections {
    /// The docstring documents parameters. From 3.2.4, that alone made fastmcp cut it.
    pub has_parameters: bool,
    /// There is text after the first heading that is not about the parameters. fastmcp 4 drops it.
    pub has_lost_text: bool,
}

/// A docstring as `inspect.getdoc` gives it.
pub fn cleaned(text: &str) -> String {
    let text = text.replace('\t', "        ");
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let later_lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let margin = later_lines.map(indentation).min().unwrap_or_default();
    let lines = text.lines().map(|line| line[margin.min(indentation(line))..].trim_end());
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

/// Reads the Google, NumPy and Sphinx styles, in a `cleaned` docstring.
pub fn sections(text: &str) -> Sections {
    let lines = Vec::from_iter(text.lines());
    let (mut found, mut is_in_code, mut is_underlined) = (Sections::default(), false, false);
    for (index, line) in lines.iter().enumerate() {
        if line.trim_start().starts_with("```") {
            is_in_code = !is_in_code;
        }
        let heading = if is_in_code { None } else { heading(&lines, index) };
        is_underlined |= heading.is_some() && lines.get(index + 1).is_some_and(|next| is_rule(next));
        match heading {
            Some(Heading::Parameters) => found.has_parameters = true,
            Some(Heading::Other) => found.has_lost_text = true,
            // In the NumPy style, parameters are not indented.
            None => {
                found.has_lost_text |=
                    found.has_parameters && !is_underlined && line.starts_with(|first: char| !first.is_whitespace())
            }
        }
    }
    found
}

enum Heading {
    Parameters,
    Other,
}

fn heading(lines: &[&str], index: usize) -> Option<Heading> {
    let (line, next, known) = (lines[index], lines.get(index + 1).copied().unwrap_or_default(), &TABLES.docstrings);
    let follows_blank_line = index == 0 || lines[index - 1].is_empty();
    let (title, parameters, others) = if let Some(field) = line.strip_prefix(':') {
        (field.split([' ', ':']).next()?, &known.parameter_fields, &known.other_fields)
    } else if is_rule(next) && !line.is_empty() {
        (line, &known.parameters, &known.others)
    } else if follows_blank_line && next.starts_with(' ') {
        (line.split_once(':')?.0, &known.parameters, &known.others)
    } else {
        return None;
    };
    let title = title.to_lowercase();
    if parameters.contains(&title) {
        Some(Heading::Parameters)
    } else {
        others.contains(&title).then_some(Heading::Other)
    }
}

fn is_rule(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|letter| letter == '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_lost_after_any_heading_but_that_of_the_parameters() {
        let cases = [
            ("Height.", false, false),
            ("Height.\n\nArgs:\n    port: Where.", true, false),
            ("Height.\n\nArgs:\n    port: Where.\n\nIn metres.", true, true),
            ("Height.\n\nReturns:\n    Metres.", false, true),
            ("Height.\n\nReturns: metres.", false, false),
            ("Height.\nReturns:\n    Metres.", false, false),
            ("Height.\n\nUse it when:\n    The tide matters.", false, false),
            ("Height.\n\n```\n\nNote:\n    code\n```", false, false),
            ("Height.\n\nParameters\n----------\nport : str\n    Where.", true, false),
            ("Height.\n\nReturns\n-------\nfloat", false, true),
            ("Height.\n\n:param port: Where.", true, false),
            ("Height.\n\n:param port: Where.\n:returns: Metres.", true, true),
        ];
        for (text, has_parameters, has_lost_text) in cases {
            assert_eq!(sections(text), Sections { has_parameters, has_lost_text }, "{text}");
        }
    }

    #[test]
    fn the_margin_of_a_docstring_is_removed() {
        assert_eq!(cleaned("Height.\n\n    Note:\n        Metres.\n    "), "Height.\n\nNote:\n    Metres.");
        assert_eq!(cleaned("\n\tHeight.\n\t"), "Height.");
    }
}
