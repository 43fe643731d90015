//! The words of a name, in any case convention.

/// The first word of `name`, empty if there is none, and what follows it.
///
/// `api_key`, `apiKey` and `APIKey` have the same two. Digits are a word of their own.
pub(crate) const fn first_word(mut name: &[u8]) -> (&[u8], &[u8]) {
    while let [0..b'0' | b':'..=b'@' | b'['..=b'`' | b'{'..=0x7F, rest @ ..] = name {
        name = rest;
    }
    let mut rest = name;
    match name {
        [b'0'..=b'9', ..] => {
            while let [b'0'..=b'9', after @ ..] = rest {
                rest = after;
            }
        }
        // An acronym leaves its last capital to the next word, unless that is only a plural's `s`.
        [b'A'..=b'Z', b'A'..=b'Z', ..] => loop {
            match rest {
                [b'A'..=b'Z', b's', after @ ..] if !matches!(after, [b'a'..=b'z', ..]) => {
                    rest = after;
                    break;
                }
                [b'A'..=b'Z', after @ ..] if !matches!(after, [b'a'..=b'z', ..]) => rest = after,
                _ => break,
            }
        },
        [_, after @ ..] => {
            rest = after;
            while let [b'a'..=b'z' | 0x80..=0xFF, after @ ..] = rest {
                rest = after;
            }
        }
        [] => {}
    }
    // The compiler runs this for every field, and for it `split_at` is dozens of calls.
    if rest.is_empty() { (name, rest) } else { name.split_at(name.len() - rest.len()) }
}

const ACRONYMS: [&str; 12] =
    ["api", "csv", "dns", "http", "iban", "id", "ip", "json", "sql", "ssh", "uri", "url"];

/// A name as a label: `first_name` and `firstName` become "First name", and `s3_api_url` "S3 API URL".
pub(crate) fn readable(name: &str) -> String {
    let shouting = name.contains('_') && !name.contains(char::is_lowercase);
    let mut label = String::with_capacity(name.len() + 4);
    let mut rest = name.as_bytes();
    while let (word @ [_, ..], after) = first_word(rest) {
        if !label.is_empty() && !rest[0].is_ascii_digit() {
            label.push(' ');
        }
        let word = String::from_utf8_lossy(word);
        let mut letters = word.chars();
        if ACRONYMS.iter().any(|acronym| word.eq_ignore_ascii_case(acronym)) {
            label.push_str(&word.to_ascii_uppercase());
        } else if !shouting && word.chars().nth(1).is_some_and(char::is_uppercase) {
            label.push_str(&word);
        } else {
            if label.is_empty() {
                label.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            }
            label.extend(letters.flat_map(char::to_lowercase));
        }
        rest = after;
    }
    if label.is_empty() { name.to_owned() } else { label }
}
