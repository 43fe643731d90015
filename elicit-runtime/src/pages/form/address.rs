//! Web and email addresses as people paste them.

use url::Url;

use super::{Doubt, tidy};
use crate::pages::text::without_hidden;

/// Takes an address out of `Name <name@example.com>` or `mailto:name@example.com`.
pub(super) fn email(typed: &str) -> String {
    let text = tidy(typed);
    let named = text.strip_suffix('>').and_then(|rest| rest.split_once('<'));
    // With another address before it, this is a list, and no one address is meant.
    let address = named.filter(|(name, _)| !name.contains('@')).map_or(&*text, |(_, address)| address);
    address.strip_prefix("mailto:").unwrap_or(address).to_owned()
}

/// RFC 3986 takes `localhost:3000` for a URI whose scheme is `localhost`, which no person means.
pub(super) fn uri(typed: &str) -> Result<String, Doubt> {
    // In a path, a full-width letter is meant as it is.
    let pasted = without_hidden(typed);
    let text = if pasted.contains("://") { pasted.trim().to_owned() } else { tidy(typed) };
    let (scheme, rest) = text.split_once(':').ok_or(Doubt::Cause("no-scheme"))?;
    let is_one_of = |schemes: &[&str]| schemes.iter().any(|known| scheme.eq_ignore_ascii_case(known));
    let after_port = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let is_port =
        after_port.len() < rest.len() && after_port.chars().next().is_none_or(|next| "/?#".contains(next));
    let has_host =
        rest.strip_prefix("//").is_some_and(|host| host.starts_with(|first| !"/?#:".contains(first)));
    let has_login = rest.split('/').next().is_some_and(|start| start.contains('@'))
        && !is_one_of(&["mailto", "sip", "sips", "xmpp", "acct", "news"]);
    if text.contains(char::is_whitespace) {
        Err(Doubt::Cause("inner-spaces"))
    } else if is_one_of(&["http", "https", "ws", "wss", "ftp"]) && !has_host {
        Err(Doubt::Cause(if rest.starts_with("//") { "no-host" } else { "no-scheme" }))
    } else if scheme.contains('/')
        || !has_host && (scheme.contains('.') || has_login || is_port && !is_one_of(&["tel", "sms"]))
    {
        Err(Doubt::Cause("no-scheme"))
    } else if text.is_ascii() {
        Ok(encode_signs(&text))
    } else {
        Ok(encode_signs(&Url::parse(&text).map_or(text, String::from)))
    }
}

/// Encodes the signs that a browser's address bar shows as they are, and that RFC 3986 allows in no path or query.
fn encode_signs(address: &str) -> String {
    let after_slashes = address.find("://").map_or(0, |at| at + "://".len());
    let path = address[after_slashes..].find(['/', '?', '#']).map_or(address.len(), |at| after_slashes + at);
    let encoded = address[path..].chars().map(|sign| {
        if "[]{}|^`".contains(sign) { format!("%{:02X}", u32::from(sign)) } else { sign.to_string() }
    });
    address[..path].to_owned() + &encoded.collect::<String>()
}
