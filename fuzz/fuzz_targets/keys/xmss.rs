//! XMSS keys have one encoding in each form.

use tatu_fuzz::{Input, noise};
use tatu_xmss::{Scheme, VerifyingKey, hazmat};

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let forms = |(scheme, oid, n): (Scheme, u8, usize)| {
        let raw = [vec![0, 0, 0, oid], noise(2 * n)].concat();
        let key = VerifyingKey::from_bytes(scheme, &raw).unwrap();
        let secret = [&[scheme as u8, 0], &raw[..], &noise(2 * n)].concat();
        [raw, key.to_spki_der(), key.to_legacy_spki_der(), secret]
    };
    [(Scheme::Xmss, 1, 32), (Scheme::XmssMt, 9, 64)].into_iter().flat_map(forms).collect()
}

pub(crate) fn check(Input(bytes): Input) {
    for scheme in [Scheme::Xmss, Scheme::XmssMt] {
        if let Ok(key) = VerifyingKey::from_bytes(scheme, bytes) {
            assert_eq!((key.as_bytes(), key.parameter_set().scheme()), (bytes, scheme));
            for der in [key.to_spki_der(), key.to_legacy_spki_der()] {
                assert_eq!(VerifyingKey::from_spki_der(&der).as_ref(), Ok(&key));
            }
        }
    }
    if let Ok(key) = VerifyingKey::from_spki_der(bytes) {
        assert!(key.to_spki_der() == bytes || key.to_legacy_spki_der() == bytes);
    }
    if let Ok(key) = hazmat::import_secret(bytes) {
        assert_eq!(*hazmat::export_secret(&key), bytes);
    }
}
