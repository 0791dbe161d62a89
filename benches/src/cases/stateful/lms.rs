//! LMS with one level.

use tatu_lms::hazmat::{MemoryStore, key_from_seeds};
use tatu_lms::{ParameterSet, Signer, SigningKey, Strategy, VerifyingKey};

use super::{Implementation, SIGNED, Tatu, VERIFIED, keygen, sign, verify};
use crate::{Case, Work};

pub(in crate::cases) fn cases() -> Vec<Case> {
    let cases_of = |name| {
        let set = format!("LMS-{name}").parse().expect("a standard name");
        let case = |job: &str, strategy, work: fn(Tatu<ParameterSet>) -> Work| {
            Case::new(format!("lms/{name}/{job}"), move |backend| {
                work(Tatu { set, backend, strategy })
            })
        };
        [
            case("keygen", None, keygen),
            case("sign", None, sign).standing_for(SIGNED),
            case("verify", None, verify).standing_for(VERIFIED),
            case("keygen/2t", Some(Strategy::Ots), keygen),
        ]
    };
    ["SHA256_M32_H10_W8", "SHA256_M32_H10_W4", "SHA256_M24_H15_W4", "SHAKE_M32_H10_W4"]
        .into_iter()
        .flat_map(cases_of)
        .collect()
}

impl Tatu<ParameterSet> {
    fn key(self, seeds: &[u8]) -> SigningKey {
        let seed_and_id = &seeds[..self.set.hash_len() + 16];
        key_from_seeds(self.set, seed_and_id, &self.options()).expect("the seeds have their length")
    }
}

impl Implementation for Tatu<ParameterSet> {
    type Signer = Signer<MemoryStore>;

    fn public_key(self, seeds: &[u8]) -> Vec<u8> {
        self.key(seeds).verifying_key().as_bytes().to_vec()
    }

    fn signer(self, seeds: &[u8]) -> Self::Signer {
        Signer::new(self.key(seeds), MemoryStore::new(0..SIGNED.into()), self.options())
    }

    fn sign(signer: &mut Self::Signer, message: &[u8]) -> impl AsRef<[u8]> {
        Signer::sign(signer, message).expect("an index is left")
    }

    fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        let key = VerifyingKey::from_bytes(public_key);
        key.and_then(|key| key.with_backend(self.backend).verify(message, signature)).is_ok()
    }
}
