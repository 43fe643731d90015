//! The usual words for a password in other languages. The lists are model-translated.
//!
//! Many of these languages join their words or order them differently. So a name is searched as a whole,
//! and a word such as "hint" clears it wherever that stands.

/// Whether this lower-case word, coming after `previous`, is a password in ASCII letters.
pub(super) const fn is_ascii_password(previous: &[u8], word: &[u8]) -> bool {
    match word {
        b"contrasena" | b"contrasenia" | b"senha" | b"motdepasse" | b"mdp" | b"haslo" | b"heslo"
        | b"sifre" | b"parola" | b"katasandi" | b"matkhau" | b"losenord" => true,
        b"passe" => matches!(previous, b"de" | b"palavra"),
        b"sandi" | b"laluan" => matches!(previous, b"kata"),
        b"secreta" => matches!(previous, b"clave"),
        b"khau" => matches!(previous, b"mat"),
        _ => word.len() >= 8 && contains_any(word, &["passwort", "kennwort", "wachtwoord"]),
    }
}

/// Whether the name holds a word for a password that has other letters than ASCII.
pub(super) const fn has_non_ascii_password(name: &[u8]) -> bool {
    // Only ASCII letters match in either case, so the others are listed in both.
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "密码", "密碼", "口令", "パスワード", "暗証番号", "비밀번호", "패스워드", "암호", "รหัสผ่าน",
        "पासवर्ड", "कूटशब्द", "পাসও", "கடவுச்சொல்",
        "كلمةالمرور", "كلمةمرور", "كلمةالسر", "كلمةسر", "الرقمالسري", "پاسورڈ", "رمزعبور", "گذرواژه",
        "парол", "Парол", "ПАРОЛ", "contraseña", "contraseÑa", "şifre", "Şifre", "Şİfre", "hasło", "hasŁo",
        "mậtkhẩu", "mẬtkhẨu", "passwört", "kennwört", "lösenord",
    ];
    // In const code this is far quicker than `is_ascii`.
    let mut rest = name;
    while let [0..=0x7F, after @ ..] = rest {
        rest = after;
    }
    !rest.is_empty() && contains_any(name, WORDS)
}

/// Whether a name with such a word is only about the password, or means something else by that word.
pub(super) const fn is_no_password(name: &[u8]) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        // A hint, a length, a policy or an expiry.
        "hint", "length", "policy", "expir", "hinweis", "länge", "laenge", "richtlinie", "ablauf", "lengte",
        "pista", "longitud", "política", "politica", "dicade", "dicada", "dicasenha", "senhadica", "tamanho", "indice", "longueur", "politique",
        "petunjuk", "panjang", "ipucu", "uzunlu", "gợiý", "độdài", "Độdài", "podpowied", "ługość",
        "提示", "长度", "長度", "策略", "规则", "有效期", "过期", "ヒント", "長さ", "文字数", "ポリシー", "期限",
        "힌트", "길이", "정책", "одсказк", "длин", "Длин", "олитик", "تلميح", "طول", "संकेत", "लंबाई", "ইঙ্গিত",
        // Cryptography, a codon, encryption, an Italian keyword, and "passwordless".
        "密码学", "密碼學", "密码子", "암호화", "ifrele", "chiave", "wortlos",
    ];
    // What follows a bracket or a comma only explains: "Passwort (Länge 8)".
    let mut end = 0;
    while !matches!(
        name.split_at(end).1,
        [] | [b'(' | b',' | b':', ..] | [0xEF, 0xBC, 0x88 | 0x8C | 0x9A, ..]
    ) {
        end += 1;
    }
    contains_any(name.split_at(end).0, WORDS)
}

const fn contains_any(mut name: &[u8], words: &[&str]) -> bool {
    while let [first, rest @ ..] = name {
        let (first, mut untried) = (first.to_ascii_lowercase(), words);
        while let [word, others @ ..] = untried {
            if first == word.as_bytes()[0] && starts_with(name, word.as_bytes()) {
                return true;
            }
            untried = others;
        }
        name = rest;
    }
    false
}

/// Passes over what separates words in `name`, and over the case of its ASCII letters.
const fn starts_with(mut name: &[u8], mut word: &[u8]) -> bool {
    while let [wanted, later @ ..] = word {
        match name {
            [b' ' | b'_' | b'-', rest @ ..] => name = rest,
            [byte, rest @ ..] if byte.to_ascii_lowercase() == *wanted => (name, word) = (rest, later),
            _ => return false,
        }
    }
    true
}
