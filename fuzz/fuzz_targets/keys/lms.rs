//! LMS keys come back from each form unchanged.

use tatu_fuzz::{Input, noise};
use tatu_lms::{VerifyingKey, hazmat};

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let forms = |(levels, lms, ots, n): (u8, u8, u8, usize)| {
        let codes = [0, 0, 0, lms, 0, 0, 0, ots];
        let raw = [&[0, 0, 0, levels], &codes[..], &noise(16 + n)].concat();
        let secret = [raw.clone(), codes.repeat(usize::from(levels) - 1), noise(n)].concat();
        [VerifyingKey::from_bytes(&raw).unwrap().to_spki_der(), raw[4..].into(), raw, secret]
    };
    [(1, 6, 4, 32), (3, 20, 13, 24)].into_iter().flat_map(forms).collect()
}

pub(crate) fn check(Input(bytes): Input) {
    if let Ok(key) = VerifyingKey::from_bytes(bytes) {
        assert!(key.as_bytes() == bytes || key.as_bare_bytes() == Some(bytes));
        assert_eq!(VerifyingKey::from_spki_der(&key.to_spki_der()), Ok(key));
    }
    if let Ok(key) = VerifyingKey::from_spki_der(bytes) {
        assert!(bytes.ends_with(key.as_bare_bytes().unwrap_or(key.as_bytes())));
    }
    if let Ok(key) = hazmat::import_secret(bytes) {
        assert_eq!(*hazmat::export_secret(&key), bytes);
        assert!(key.parameter_set().capacity().is_some());
    }
}
