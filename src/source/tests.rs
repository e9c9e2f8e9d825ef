use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::language::Language;
use crate::python::PythonLanguage;

fn decoded(bytes: &[u8]) -> Result<Arc<Source>, Problem> {
    Source::decode_as(PythonLanguage.dialect(Path::new("a.py"), bytes), "a.py".into(), bytes.to_vec())
}

#[test]
fn a_coding_line_names_the_encoding() {
    for (bytes, last) in [
        (&b"# -*- coding: latin-1 -*-\n\xe9"[..], 'é'),
        (b"#!/usr/bin/python\r\n# vim: fileencoding=Shift_JIS\r\n\x82\xa0", 'あ'),
        (b"\r# coding=gbk\r\xd6\xd0", '中'),
        (b"# coding: iso-latin-1-unix\n\xe9", 'é'),
        (b"x = 1\n# coding: latin-1\n\xc3\xa9", 'é'),
    ] {
        let source = decoded(bytes).unwrap();
        assert!(source.text().ends_with(&format!("\n{last}")), "{source:?}");
        assert_eq!(source.to_bytes().unwrap(), bytes);
    }
}

#[test]
fn undecodable_bytes_are_named_with_their_place() {
    assert_eq!(decoded(b"a\r\nb = '\xff'").unwrap_err().position, Some(Position { line: 2, column: 6 }));
    assert!(decoded(b"# coding: klingon\n").unwrap_err().message.contains("`klingon`"));
}

#[test]
fn text_that_would_not_keep_its_bytes_is_not_written() {
    // The second spelling of U+2252 in code page 932.
    let source = decoded(b"# coding: cp932\n# \x87\x90\n").unwrap();
    assert!(source.to_bytes().unwrap_err().message.contains("would change other bytes"));
    assert!(decoded(b"# coding: latin-1\n").unwrap().edited([(0..0, "中")]).to_bytes().is_err());
}

#[test]
fn new_lines_take_the_usual_line_end() {
    for (before, after) in
        [("a\r\nb\r\nc\n", "x\r\na\r\nb\r\nc\n"), ("a\r\nb\nc\n", "x\na\r\nb\nc\n"), ("a\rb", "x\ra\rb")]
    {
        assert_eq!(Source::new("a.py", before).edited([(0..0, "x\n")]).to_bytes().unwrap(), after.as_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn bytes_outside_an_edit_are_untouched(
        name in prop::sample::select(vec!["a.py", "a.rs"]),
        form in 0..3,
        head in "[aé\r\n\t\u{c}]{0,12}",
        tail in "[aé\r\n\t\u{c}]{0,12}",
    ) {
        let encoded = |text: String| match form {
            0 => text.into_bytes(),
            1 => format!("\u{feff}{text}").into_bytes(),
            _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        let bytes = encoded(format!("{head}OLD{tail}"));
        let source = Source::decode_as(PythonLanguage.dialect(Path::new(name), &bytes), name.into(), bytes).unwrap();
        let start = source.text().find("OLD").unwrap();
        let edited = source.edited([(start..start + 3, "néw")]);
        prop_assert_eq!(edited.to_bytes().unwrap(), encoded(format!("{head}néw{tail}")));
    }
}
