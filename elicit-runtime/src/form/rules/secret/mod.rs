//! Names that look like a secret, judged by their words and by the field's kind.

mod english;
mod other_languages;

use self::english::{describes, names_secret, opens_something};
use self::other_languages::{has_non_ascii_password, is_ascii_password, is_no_password};
use super::kind::Kind;
use super::words::first_word;

/// Whether a field of this name and kind seems to ask for a secret.
///
/// A secret word counts unless a later one shows that the field is only about the secret, as in
/// `token_url`. A bool or a choice can hold no secret, and a number in the plural counts things.
pub(crate) const fn looks_secret(name: &str, kind: Kind) -> bool {
    let text = match kind {
        Kind::Text => true,
        Kind::Integer | Kind::Number => false,
        Kind::Boolean | Kind::Select | Kind::MultiSelect => return false,
    };
    if has_non_ascii_password(name.as_bytes()) && !is_no_password(name.as_bytes()) {
        return true;
    }
    let (mut rest, mut last_word): (_, &[u8]) = (name.as_bytes(), b"");
    let (mut secret, mut only_about) = (false, false);
    while let (written @ [_, ..], after) = next_word(rest) {
        let mut buffers = ([0; LONGEST], [0; LONGEST]);
        let (previous, word) = (lower_case(last_word, &mut buffers.0), lower_case(written, &mut buffers.1));
        if let b"for" | b"of" | b"to" | b"in" | b"from" | b"by" | b"via" | b"with" | b"and" | b"or" = word {
            if secret {
                return true;
            }
            // "Name of the secret"
            only_about = matches!(word, b"of") && describes(previous);
        } else if names_secret(previous, word, text)
            || is_ascii_password(previous, word) && !is_no_password(name.as_bytes())
        {
            secret = !only_about;
        } else if let (b"authorization", b"" | b"proxy" | b"http", []) = (word, previous, after) {
            // The HTTP header, unlike `work_authorization` or `authorization_level`.
            return text;
        } else if secret && matches!(rest, [b'(' | b',' | b':', ..] | [b' ', b'(' | b'-', ..]) {
            // "Password (at least 8 in length)"
            return true;
        } else if secret && describes(word) {
            secret = false;
        } else if let b"public" = word {
            only_about = true;
        }
        (rest, last_word) = (after, written);
    }
    secret
}

/// Like [`first_word`], but an acronym that we know keeps its last capital: `APIkey` is not `AP` and `Ikey`.
const fn next_word(name: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = first_word(name);
    if let ([.., b'A'..=b'Z'], [b'A'..=b'Z', b'a'..=b'z', ..]) = (word, rest) {
        let from_word = name.split_at(name.len() - rest.len() - word.len()).1;
        let (capitals, after) = from_word.split_at(word.len() + 1);
        let mut buffer = [0; LONGEST];
        let acronym = lower_case(capitals, &mut buffer);
        if opens_something(acronym)
            || describes(acronym)
            || names_secret(b"", acronym, false)
            || matches!(acronym, b"db" | b"cc" | b"jwt")
        {
            return (capitals, after);
        }
    }
    (word, rest)
}

const LONGEST: usize = 24;

/// Keeps only the end of a long word, since that is where `dbpassword` shows what it is.
const fn lower_case<'a>(word: &'a [u8], buffer: &'a mut [u8; LONGEST]) -> &'a [u8] {
    let word = if word.len() > LONGEST { word.split_at(word.len() - LONGEST).1 } else { word };
    // The compiler runs this for every field, and most of their words need no copy.
    let mut rest = word;
    while let [b'a'..=b'z', after @ ..] = rest {
        rest = after;
    }
    if rest.is_empty() {
        return word;
    }
    let mut at = 0;
    while at < word.len() {
        buffer[at] = word[at] | 0x20;
        at += 1;
    }
    buffer.split_at(at).0
}
