//! A file as people really save it gives the same findings and fixes, and keeps every byte outside the edits.

use super::*;

const BOM: &str = "\u{feff}";

/// The cases with each plainly saved file rewritten by `save`, which returns `None` to leave one alone.
fn resaved(mut save: impl FnMut(&Path, &str) -> Option<Vec<u8>>) -> Files {
    let file = |(path, content): (&PathBuf, &Vec<u8>)| {
        let plain = str::from_utf8(content).ok().filter(|text| !text.contains('\r') && !text.starts_with(BOM));
        (path.clone(), plain.and_then(|text| save(path, text)).unwrap_or(content.clone()))
    };
    REFERENCE.files.iter().map(file).collect()
}

fn fixed(files: &Files) -> Files {
    let tree = Tree::new(files);
    assert_same(&outline(&REFERENCE.findings), &outline(&tree.check(&[]).findings()));
    tree.check(&FIX);
    tree.scratch.files()
}

/// Compares with the usual fixed files, leaving these bytes out of both.
#[track_caller]
fn assert_fixed_apart_from(ignored: &[u8], actual: &Files) {
    let rest = |files: &Files| {
        let mut files = files.clone();
        files.values_mut().for_each(|content| content.retain(|byte| !ignored.contains(byte)));
        files
    };
    assert_same_files(&rest(&REFERENCE.fixed), &rest(actual));
}

#[test]
fn a_bom_and_crlf_are_kept_and_new_lines_take_them() {
    let save = |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n")).into_bytes();
    let files = resaved(|_, text| text.contains('\n').then(|| save(text)));
    let (mut expected, mut actual) = (REFERENCE.fixed.clone(), fixed(&files));
    for (path, content) in &mut expected {
        if !files.contains_key(path) {
            // A new file may take either line end.
            actual.entry(path.clone()).or_default().retain(|&byte| byte != b'\r');
            content.retain(|&byte| byte != b'\r');
        } else if files[path] != REFERENCE.files[path] {
            *content = save(str::from_utf8(content).unwrap());
        }
    }
    assert_same_files(&expected, &actual);
}

#[test]
fn mixed_line_ends_stay_on_the_lines_that_no_edit_touches() {
    let mut dice = Dice::new();
    let files = resaved(|_, text| {
        let mut end = |line: &str| line.replace('\n', ["\n", "\r\n"][dice.below(2)]);
        Some(text.split_inclusive('\n').map(&mut end).collect::<String>().into_bytes())
    });
    let actual = fixed(&files);
    assert_fixed_apart_from(b"\r", &actual);
    for (path, before) in files.iter().filter(|(path, _)| actual.contains_key(*path) && !has_multiline_edit(path)) {
        let [before, after] = [before, &actual[path]].map(|content| String::from_utf8_lossy(content));
        // A line that stands once in both versions can be told from the new ones.
        for line in before.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            let alike = |text: &str| text.lines().filter(|other| other.trim_end() == line.trim_end()).count();
            if alike(&before) == 1 && alike(&after) == 1 {
                assert!(after.contains(line), "{path:?}: {line:?}");
            }
        }
    }
}

/// Such an edit writes its lines anew, with the file's usual line end.
fn has_multiline_edit(path: &Path) -> bool {
    let mut edits = REFERENCE.findings.iter().filter_map(|finding| finding["fix"]["edits"].as_array()).flatten();
    edits.any(|edit| Path::new(&text(edit, "path")) == path && text(edit, "new").contains('\n'))
}

#[test]
fn a_missing_final_newline_changes_no_finding_or_fix() {
    let trimmed = |files: &Files| -> Files {
        let lines = |content: &Vec<u8>| String::from_utf8_lossy(content).trim_end().as_bytes().to_vec();
        files.iter().map(|(path, content)| (path.clone(), lines(content))).collect()
    };
    let files = resaved(|_, text| Some(text.strip_suffix('\n').filter(|rest| !rest.ends_with('\n'))?.into()));
    assert_same_files(&trimmed(&REFERENCE.fixed), &trimmed(&fixed(&files)));
}

#[test]
fn tabs_change_no_finding_or_fix() {
    let files = resaved(|path, text| {
        let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let is_regular = !text.contains('\t') && text.lines().all(|line| indentation(line) % 4 == 0);
        let with_tabs = |line: &str| "\t".repeat(indentation(line) / 4) + line.trim_start_matches(' ');
        (has_extension(path, &["py", "rs"]) && is_regular)
            .then(|| text.split_inclusive('\n').map(with_tabs).collect::<String>().into_bytes())
    });
    // A narrower line may be wrapped another way.
    assert_fixed_apart_from(b" \t\n,", &fixed(&files));
}

#[test]
fn a_form_feed_before_a_statement_changes_no_finding() {
    let mut dice = Dice::new();
    let files = resaved(|path, text| {
        let starts = ["import ", "from ", "def ", "async def ", "class ", "@"];
        let mut feed = |line: &str| {
            let is_fed = starts.iter().any(|start| line.starts_with(start)) && dice.below(2) == 0;
            format!("{}{line}", if is_fed { "\u{c}" } else { "" })
        };
        has_extension(path, &["py"]).then(|| text.split_inclusive('\n').map(&mut feed).collect::<String>().into_bytes())
    });
    assert_fixed_apart_from(b"\x0c\n", &fixed(&files));
}

#[test]
fn a_coding_line_is_obeyed_in_reading_and_writing() {
    let codings = [
        ("latin-1", encoding_rs::WINDOWS_1252, "é"),
        ("shift_jis", encoding_rs::SHIFT_JIS, "表"),
        ("gbk", encoding_rs::GBK, "潮"),
    ];
    let mut dice = Dice::new();
    let mut heads = BTreeMap::new();
    let mut head = |path: &Path, text: &str| {
        let (name, codec, word) = codings[dice.below(codings.len())];
        let is_free =
            has_extension(path, &["py"]) && text.is_ascii() && !text.contains("coding") && !text.starts_with('#');
        is_free
            .then(|| heads.insert(path.to_owned(), codec.encode(&format!("# coding: {name} {word}\n")).0.into_owned()));
        heads.get(path).map(|head| [head, text.as_bytes()].concat())
    };
    let tree = Tree::new(&resaved(&mut head));
    tree.check(&FIX);
    let mut actual = tree.scratch.files();
    for (path, head) in &heads {
        let rest = actual[path].strip_prefix(&head[..]).unwrap_or_else(|| panic!("{path:?} lost its first line"));
        actual.insert(path.clone(), rest.to_vec());
    }
    // A blank line that would open the file is dropped, and one after a comment is not.
    assert_fixed_apart_from(b"\n", &actual);
}
