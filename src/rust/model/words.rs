//! A search of a text for any of many whole words.

use rustc_hash::FxHashSet;

/// Shorter words, such as `Ok`, tell nothing about a file.
const MIN_LENGTH: usize = 3;

pub struct Words<'a> {
    all: FxHashSet<&'a [u8]>,
    /// For each first byte, a bit for each length. Most words of a text fail this test, and need not be hashed.
    lengths: [u64; 256],
}

impl<'a> Words<'a> {
    pub fn of(words: impl Iterator<Item = &'a str>) -> Self {
        let all: FxHashSet<_> = words.filter(|word| word.len() >= MIN_LENGTH).map(str::as_bytes).collect();
        let mut lengths = [0; 256];
        for word in &all {
            lengths[usize::from(word[0])] |= length_bit(word);
        }
        Self { all, lengths }
    }

    pub fn has_any_in(&self, text: &str) -> bool {
        let may_be_one =
            |word: &&[u8]| word.first().is_some_and(|&first| self.lengths[usize::from(first)] & length_bit(word) != 0);
        let words = text.as_bytes().split(|&byte| IS_SEPARATOR[usize::from(byte)]);
        words.filter(may_be_one).any(|word| self.all.contains(word))
    }
}

fn length_bit(word: &[u8]) -> u64 {
    1 << (word.len() % 64)
}

const IS_SEPARATOR: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = !byte.is_ascii_alphanumeric() && byte != b'_';
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_word_counts() {
        let words = Words::of(["Tool", "Größe", "Ok"].into_iter());
        assert!(words.has_any_in("use a::Tool") && words.has_any_in("(Größe)"));
        assert!(!words.has_any_in("Tools my_Tool Toll Ok"));
    }
}
