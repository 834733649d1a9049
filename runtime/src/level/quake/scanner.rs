//! Takes the words, numbers and quoted text of a map one at a time, and counts its lines.
//!
//! The parser says what it wants next, since a texture's name may have brackets in it: `{grate`.

use super::{Fault, Place};

/// A message quotes at most this many letters of the file.
const MAX_QUOTED: usize = 40;

pub(super) struct Scanner<'a> {
    /// What is left of the text. It never starts with a blank or a comment.
    rest: &'a str,
    /// Where that starts. The parser keeps the entity and the brush up to date.
    pub place: Place,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let place = Place {
            line: 1,
            entity: None,
            brush: None,
        };
        let mut scanner = Self { rest: text, place };
        scanner.skip_blanks();
        scanner
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn is_at(&self, letter: char) -> bool {
        self.rest.starts_with(letter)
    }

    /// Takes a bracket if it is next, and returns whether it was.
    pub fn take_bracket(&mut self, bracket: char) -> bool {
        let is_next = self.is_at(bracket);
        if is_next {
            self.take(bracket.len_utf8());
        }
        is_next
    }

    pub fn expect_bracket(&mut self, bracket: char) -> Result<(), Fault> {
        if self.take_bracket(bracket) {
            return Ok(());
        }
        Err(self.expected(&format!("`{bracket}`")))
    }

    /// What comes before the next blank or bracket, without taking it.
    pub fn peek_word(&self) -> &'a str {
        self.before(|byte| is_blank(byte) || is_bracket(byte))
    }

    /// Takes a number if one is next. It may be infinite, or `nan`.
    pub fn take_number(&mut self) -> Option<f64> {
        let word = self.peek_word();
        let number = word.parse().ok()?;
        self.take(word.len());
        Some(number)
    }

    /// Takes text in quotes, or else all up to the next blank.
    pub fn name(&mut self) -> Result<&'a str, Fault> {
        if self.is_at('"') {
            return self.quoted();
        }
        let length = self.before(is_blank).len();
        Ok(self.take(length))
    }

    /// Takes text in quotes, and gives it as it is written between them.
    pub fn quoted(&mut self) -> Result<&'a str, Fault> {
        let Some(inside) = self.rest.strip_prefix('"') else {
            return Err(self.expected("text in quotes"));
        };
        let Some(length) = closing_quote(inside) else {
            return Err(self.place.fault("a quote is opened and not closed"));
        };
        self.take(length + 2);
        Ok(&inside[..length])
    }

    /// The error for finding something other than `wanted` next.
    pub fn expected(&self, wanted: &str) -> Fault {
        if self.is_at_end() {
            let cause = format!("the file ends where {wanted} should be");
            return self.place.fault(cause);
        }
        let found: String = self.before(is_blank).chars().take(MAX_QUOTED).collect();
        self.place
            .fault(format_args!("expected {wanted}, not `{found}`"))
    }

    /// The text before the first byte that ends it. `is_end` must treat all bytes that are not
    /// ASCII alike, so that no letter is split.
    fn before(&self, is_end: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().position(is_end);
        &self.rest[..length.unwrap_or(self.rest.len())]
    }

    /// Takes some bytes, and the blanks after them.
    fn take(&mut self, length: usize) -> &'a str {
        let taken = self.advance(length);
        self.skip_blanks();
        taken
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.place.line += passed.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
        passed
    }

    fn skip_blanks(&mut self) {
        loop {
            self.advance(self.before(|byte| !is_blank(byte)).len());
            // QuArK starts its comments with a semicolon.
            if !self.rest.starts_with("//") && !self.is_at(';') {
                return;
            }
            self.advance(self.before(|byte| byte == b'\n').len());
        }
    }
}

/// As in Quake, every control character is a blank. DOS editors end a file with one.
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'{' | b'}' | b'(' | b')' | b'[' | b']')
}

/// The offset of the quote that ends some text, which starts after its opening quote.
fn closing_quote(text: &str) -> Option<usize> {
    for (offset, _) in text.match_indices('"') {
        let before = &text[..offset];
        let after = &text[offset + 1..];
        // `\"` is a quote within the text, unless it is the line's last: "C:\wads\".
        let next_stop = after.chars().find(|letter| matches!(letter, '"' | '\n'));
        if before.ends_with('\\') && next_stop == Some('"') {
            continue;
        }
        // Text may run over several lines. But a quote on a later line with a word right after it
        // opens the next key, so this text's own is missing.
        let opens_a_key = after.starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
        if opens_a_key && before.contains('\n') {
            return None;
        }
        return Some(offset);
    }
    None
}
