//! Names that look like a secret. The compiler runs the same check; see `ui-tests`.

use std::collections::BTreeMap;

use elicit_runtime::form::{Flaw, Form};
use serde_json::json;

fn refused(name: &str, json_type: &str) -> bool {
    let by_name = json!({ "type": "object", "properties": { name: { "type": json_type } } });
    let by_title = crate::one_field(&json!({ "type": json_type, "title": name }));
    let [by_name, by_title] =
        [by_name, by_title].map(|schema| Form::from_json(&schema).err().map(|error| error.flaw()));
    assert_eq!(by_name, by_title);
    by_name == Some(Flaw::SecretName)
}

#[test]
fn every_listed_name_gets_its_verdict() {
    let cases: BTreeMap<String, BTreeMap<String, Vec<String>>> =
        serde_json::from_str(include_str!("../cases/secret-names.json")).unwrap();
    for (verdict, types) in cases {
        for (json_type, names) in types {
            for name in names {
                assert_eq!(refused(&name, &json_type), verdict == "refused", "{name}: {json_type}");
            }
        }
    }
}

#[test]
fn a_secret_is_found_in_any_spelling() {
    let names = "PASSWORD, dbpassword, password2, passwd, user_pwd, Enter your password to continue, Password for user name, x-api-key, \
        OPENAI_API_KEY, apiKeys, api_key_prod, refreshToken, OAuthToken, accesstoken, webhook_secret, secret_value, secretkey, ssh_private_key, \
        signing_key, license_key, 2fa_code, oneTimeCode, verification_code, Security code, credit_card, cardNumber, cvv2, CVC, PINs, pin_code, \
        mnemonic, recovery_phrase, jwt, security_answer, API key:, Password (min length 8), API token (read scope), \
        OTP sent by email, github_pat, azure_key, connection_string, auth_header, card_code, \
        dbpass, PGPASS, adminpass, authorization, Proxy-Authorization";
    for name in names.split(", ") {
        assert!(refused(name, "string"), "{name}");
    }
    for name in ["pin", "card_number", "verification_code", "password"] {
        assert!(refused(name, "integer") && refused(name, "number"), "{name}");
    }
}

#[test]
fn a_name_that_is_only_about_a_secret_passes() {
    let names = "api_key_name, aws_access_key_id, private_key_path, token_type, page_token, password_reset_url, Name of the secret, \
        passwordless, ssh_public_key, partition_key, key, monkey, spinner, passport, compass, passenger, zip_code, promo_code, phone_number, \
        card_holder, random_seed, footprint, boarding_pass, secrets_dir, token_audience, public_ssh_key, pass_criteria, \
        bypass, overpass, work_authorization, authorization_level";
    for name in names.split(", ") {
        assert!(!refused(name, "string"), "{name}");
    }
    for name in [
        "tokens",
        "maxOutputTokens",
        "Number of tokens",
        "price_per_token",
        "token_ttl",
        "gpio_pin",
        "pin_count",
        "seed",
    ] {
        assert!(!refused(name, "integer"), "{name}");
    }
}

#[test]
fn a_choice_holds_no_secret_and_not_secret_lets_text_pass() {
    let schema = |field| json!({ "type": "object", "properties": { "token": field } });
    assert!(Form::from_json(&schema(json!({ "type": "string", "enum": ["ETH", "BTC"] }))).is_ok());
    assert!(Form::from_json_not_secret(&schema(json!({ "type": "string" })), &["token"]).is_ok());
    assert!(Form::from_json_not_secret(&schema(json!({ "type": "string" })), &["other"]).is_err());
}

#[test]
fn an_acronym_a_services_key_and_a_cards_code_are_found() {
    let names = "APIkey, myAPIkey, SSHkey, PINcode, OTPcode, DBpass, APIkeys, pagerIntegrationKey, pushSendKey, segment_write_key, \
        webhookKey, activation_key, cc-csc, cc-number, ccNumber, cardCSC, CSC, one-time-code, current-password, \
        card_verification_value, wifi_psk";
    for name in names.split(", ") {
        assert!(refused(name, "string"), "{name}");
    }
    let names = "APIkeyName, tokenURLPath, tokenURLprefix, APIversion, routing_key, cacheKey, primaryKey, issueKey, objectKey, \
        translationKey, integration_key_name, integration_name, send_date, cc, cc-name, cc_emails, hotkey, sendKeys, applicationServerKey, IDs, MAPping";
    for name in names.split(", ") {
        assert!(!refused(name, "string"), "{name}");
    }
}

/// The words are model-translated.
#[test]
fn a_password_is_found_in_the_most_used_languages() {
    let names = "密码, 新密码, 数据库密碼, 密码（长度至少8位）, पासवर्ड, नया पासवर्ड, contraseña, CONTRASEÑA, nuevaContraseña, contrasena, \
        clave_secreta, كلمة المرور, كلمة_السر, mot de passe, motDePasse, mot_de_passe, mdp, পাসওয়ার্ড, senha, novaSenha, \
        palavra-passe, пароль, Пароль, ПАРОЛЬ, Подтверждение пароля, پاس ورڈ, kata_sandi, Kata Sandi, Passwort, neuesPasswort, \
        Datenbankpasswort, Passwortbestätigung, Kennwort, Passwort (Länge 8), パスワード, 暗証番号, 비밀번호, Şifre, parola, \
        Mật khẩu, matKhau, hasło, wachtwoord, رمز عبور, รหัสผ่าน";
    for name in names.split(", ") {
        assert!(refused(name, "string"), "{name}");
    }
    let names = "passend, Passagier, Reisepass, passe, passé, passeport, mot_cle, palabra_clave, clave, resenha, desenha, señal, \
        sandi, kata_kunci, parola_chiave, şifreleme, 密码提示, 密码学, 用户名, 邮政编码, パスポート, パスワードのヒント, 암호화, 전화번호, \
        паспорт, Подсказка пароля, Passwort-Hinweis, Passwortlänge, passwort_url, contraseña_hint, Pista de la contraseña, \
        dica_de_senha, كلمة البحث, पासपोर्ट, পাসপোর্ট, größe, dirección";
    for name in names.split(", ") {
        assert!(!refused(name, "string"), "{name}");
    }
}
