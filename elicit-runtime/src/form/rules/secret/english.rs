//! The English words for secrets, in lower case.

/// Whether `word`, coming after `previous`, names a secret. `text` is false for a number.
#[expect(clippy::match_same_arms, reason = "the arms group words by meaning")]
pub(super) const fn names_secret(previous: &[u8], word: &[u8], text: bool) -> bool {
    match word {
        b"token" => !is_a_position_or_a_unit(previous),
        b"pin" => !matches!(previous, b"gpio" | b"map" | b"led" | b"input" | b"output"),
        b"pass" => {
            !matches!(previous, b"boarding" | b"day" | b"first" | b"second" | b"render" | b"season") && text
        }
        b"keys" if matches!(previous, b"send" | b"push" | b"write") => false,
        b"key" | b"keys" => opens_something(previous) && (text || word.len() == 3),
        b"code" | b"codes" => proves_identity(previous),
        b"csc" => matches!(previous, b"" | b"card" | b"cc"),
        b"number" | b"num" | b"no" | b"cid" | b"cvn" | b"cvd" | b"verification" => {
            matches!(previous, b"card" | b"cc")
        }
        b"card" => matches!(previous, b"credit" | b"debit" | b"payment"),
        b"phrase" | b"words" => matches!(previous, b"seed" | b"recovery" | b"backup" | b"wallet"),
        b"word" => matches!(previous, b"pass"),
        b"string" => matches!(previous, b"connection"),
        b"header" => matches!(previous, b"auth" | b"authorization"),
        b"pem" => matches!(previous, b"private"),
        b"pat" => matches!(previous, b"github" | b"gitlab" | b"gh"),
        b"answer" => matches!(previous, b"security"),
        b"cookie" => matches!(previous, b"session" | b"auth"),
        b"seed" => matches!(previous, b"wallet"),
        b"passwd" | b"pwd" | b"pw" | b"passcode" | b"pincode" | b"otp" | b"totp" | b"hotp" | b"cvv"
        | b"cvc" | b"psk" => true,
        b"ccnumber" | b"ccnum" | b"cardnum" | b"cardno" | b"cccsc" => true,
        b"cardnumber" | b"creditcard" | b"securitycode" | b"recoverycode" | b"authcode" | b"otpcode" => true,
        b"passwords" | b"secrets" | b"tokens" | b"credential" | b"credentials" | b"creds" | b"apikeys" => {
            text
        }
        b"pins" | b"passphrase" | b"seedphrase" | b"mnemonic" | b"jwt" | b"bearer" => text,
        // Words run together: `dbpassword`, `passwordconfirm`, `accesstoken`, `clientsecret`, `apikey`.
        [.., b'p', b'a', b's', b's', b'w', b'o', b'r', b'd']
        | [.., b't', b'o', b'k', b'e', b'n']
        | [.., b's', b'e', b'c', b'r', b'e', b't']
        | [.., b'a', b'p', b'i', b'k', b'e', b'y'] => true,
        [b'p', b'a', b's', b's', b'w', b'o', b'r', b'd', rest @ ..] => !describes(rest),
        [start @ .., b'p', b'a', b's', b's'] => has_a_password(start) && text,
        [start @ .., b'k', b'e', b'y'] => opens_something(start),
        _ => false,
    }
}

/// The words that make a `key` a secret.
#[rustfmt::skip]
pub(super) const fn opens_something(word: &[u8]) -> bool {
    matches!(
        word,
        b"api" | b"private" | b"priv" | b"secret" | b"access" | b"signing" | b"encryption" | b"decryption"
        | b"master" | b"ssh" | b"gpg" | b"pgp" | b"rsa" | b"aes" | b"hmac" | b"tls" | b"ssl" | b"auth"
        | b"session" | b"license" | b"licence" | b"recovery" | b"deploy" | b"account" | b"subscription"
        | b"service" | b"admin" | b"app" | b"client" | b"shared" | b"wallet" | b"pass" | b"openai" | b"ai"
        | b"anthropic" | b"stripe" | b"aws" | b"azure" | b"gemini" | b"google" | b"sendgrid" | b"consumer"
        | b"integration" | b"send" | b"push" | b"write" | b"ingest" | b"ingestion" | b"webhook" | b"bot"
        | b"developer" | b"application" | b"activation" | b"enrollment" | b"unlock" | b"deployment"
        | b"instrumentation" | b"management" | b"provisioning" | b"authentication"
        | b"authorization" | b"security" | b"cipher" | b"crypto" | b"merchant" | b"preshared" | b"sas"
        | b"sdk" | b"vapid" | b"twilio" | b"mailgun" | b"datadog"
    )
}

/// The words that run together with `pass` to make a secret, as those of `bypass` and `compass` do not.
#[rustfmt::skip]
const fn has_a_password(word: &[u8]) -> bool {
    matches!(
        word,
        b"db" | b"pg" | b"sql" | b"mysql" | b"redis" | b"user" | b"admin" | b"root" | b"login" | b"new" | b"old"
        | b"smtp" | b"mail" | b"ftp" | b"ssh" | b"ldap" | b"proxy" | b"wifi" | b"key" | b"store"
    )
}

/// The words that make a `code` a secret. `fa` is what is left of `2fa`, and `time` of `one_time`.
#[rustfmt::skip]
const fn proves_identity(word: &[u8]) -> bool {
    matches!(
        word,
        b"card" | b"recovery" | b"backup" | b"security" | b"verification" | b"auth" | b"authorization"
        | b"authentication" | b"authenticator" | b"access" | b"login" | b"reset" | b"unlock" | b"sms"
        | b"mfa" | b"fa" | b"factor" | b"time" | b"pass"
    )
}

/// The words for something about a secret that is not the secret.
#[rustfmt::skip]
pub(super) const fn describes(word: &[u8]) -> bool {
    matches!(
        word,
        b"name" | b"names" | b"id" | b"ids" | b"label" | b"title" | b"description" | b"note" | b"message"
        | b"hint" | b"question" | b"url" | b"uri" | b"endpoint" | b"address" | b"email" | b"path" | b"file"
        | b"filename" | b"arn" | b"ref" | b"var" | b"variable" | b"header" | b"prefix" | b"symbol"
        | b"type" | b"kind" | b"format" | b"algorithm" | b"method" | b"provider" | b"issuer" | b"owner"
        | b"holder" | b"brand" | b"scope" | b"scopes" | b"policy" | b"status" | b"version" | b"fingerprint"
        | b"length" | b"len" | b"size" | b"count" | b"limit" | b"budget" | b"usage" | b"amount" | b"price"
        | b"cost" | b"rate" | b"attempts" | b"expiry" | b"expires" | b"expiration" | b"lifetime" | b"ttl"
        | b"timeout" | b"age" | b"date" | b"days" | b"hours" | b"minutes" | b"seconds" | b"reason"
        | b"color" | b"colour" | b"less" | b"dir" | b"directory" | b"folder" | b"profile" | b"namespace"
        | b"region" | b"audience" | b"ticker" | b"requirements" | b"criteria"
    )
}

/// The words that make a `token` no secret.
#[rustfmt::skip]
const fn is_a_position_or_a_unit(word: &[u8]) -> bool {
    matches!(
        word,
        b"page" | b"pagination" | b"continuation" | b"next" | b"sync" | b"design" | b"per" | b"max" | b"min"
        | b"stop"
    )
}
