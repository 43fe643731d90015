//! Keys and sealed text.

use elicit_runtime::seal::{Error, Keys, MAX_SEALED_BYTES};

#[test]
fn the_first_key_seals_and_any_key_opens() {
    let (old, new) = (Keys::new(&[1; 32]), Keys::new(&[2; 32]));
    let ring: Keys = format!(" {}, {}\n", "02".repeat(32), "01".repeat(32)).parse().unwrap();
    for ring in [ring, new.clone().or(&[1; 32])] {
        assert_eq!(ring.open(b"c", &old.seal(b"c", b"m").unwrap()).unwrap(), b"m");
        let sealed = ring.seal(b"c", b"m").unwrap();
        assert_eq!(
            (new.open(b"c", &sealed), old.open(b"c", &sealed)),
            (Ok(b"m".to_vec()), Err(Error::Forged))
        );
        assert_eq!(ring.open(b"other", &sealed), Err(Error::Forged));
        assert_ne!(sealed, ring.seal(b"c", b"m").unwrap());
    }
}

#[test]
fn text_that_is_no_key_is_refused_and_a_key_is_never_shown() {
    for text in ["", "secret", &"0".repeat(63), &"g".repeat(64), &format!("{},", "0".repeat(64))] {
        assert_eq!(text.parse::<Keys>().unwrap_err(), Error::BadKey);
    }
    assert_eq!(format!("{:?}", Keys::random().unwrap()), "Keys { count: 1, .. }");
}

#[test]
fn sealed_text_has_a_limit_in_both_directions() {
    let keys = Keys::random().unwrap();
    let longest = (MAX_SEALED_BYTES - "elicit.1.".len()) * 3 / 4 - 28;
    let sealed = keys.seal(b"", &vec![0; longest]).unwrap();
    assert_eq!((sealed.len(), keys.open(b"", &sealed).unwrap().len()), (MAX_SEALED_BYTES, longest));
    for extra in [1, 16 * MAX_SEALED_BYTES] {
        assert_eq!(keys.seal(b"", &vec![0; longest + extra]), Err(Error::TooLarge));
        assert_eq!(keys.open(b"", &(sealed.clone() + &"A".repeat(extra))), Err(Error::TooLarge));
    }
}
