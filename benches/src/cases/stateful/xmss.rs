//! XMSS at height 10.

use tatu_xmss::hazmat::{Derivation, MemoryStore, key_from_seeds};
use tatu_xmss::{ParameterSet, Scheme, Signer, SigningKey, Strategy, VerifyingKey};

use super::{Implementation, SIGNED, Tatu, VERIFIED, keygen, sign, verify};
use crate::{Case, Work};

pub(in crate::cases) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for name in ["SHA2_10_256", "SHAKE256_10_256"] {
        let set = format!("XMSS-{name}").parse().expect("a standard name");
        let case = |job: &str, strategy, work: fn(Tatu<ParameterSet>) -> Work| {
            Case::new(format!("xmss/{name}/{job}"), move |backend| {
                work(Tatu { set, backend, strategy })
            })
        };
        #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
        let mut single_threaded = [
            case("keygen", None, keygen),
            case("keygen-winternitz", Some(Strategy::Winternitz), keygen),
            case("sign", None, sign).standing_for(SIGNED),
            case("verify", None, verify).standing_for(VERIFIED),
        ];
        #[cfg(feature = "peers")]
        pq::add_to(name, &mut single_threaded);
        cases.extend(single_threaded);
        cases.push(case("keygen/2t", Some(Strategy::Ots), keygen));
        cases.push(case("keygen-winternitz/2t", Some(Strategy::Winternitz), keygen));
    }
    cases
}

impl Tatu<ParameterSet> {
    fn key(self, seeds: &[u8]) -> SigningKey {
        key_from_seeds(self.set, seeds, Derivation::Sp800_208, &self.options())
            .expect("three seeds of 32 bytes")
    }
}

impl Implementation for Tatu<ParameterSet> {
    type Signer = Signer<MemoryStore>;

    fn public_key(self, seeds: &[u8]) -> Vec<u8> {
        self.key(seeds).verifying_key().as_bytes().to_vec()
    }

    fn signer(self, seeds: &[u8]) -> Self::Signer {
        Signer::new(self.key(seeds), MemoryStore::new(0..self.set.capacity()), self.options())
    }

    fn sign(signer: &mut Self::Signer, message: &[u8]) -> impl AsRef<[u8]> {
        Signer::sign(signer, message).expect("an index is left")
    }

    fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        VerifyingKey::from_bytes(Scheme::Xmss, public_key)
            .and_then(|key| key.with_backend(self.backend).verify(message, signature))
            .is_ok()
    }
}

#[cfg(feature = "peers")]
mod pq {
    use std::marker::PhantomData;

    use pq_xmss::{
        DetachedSignature, KeyPair, VerifyingKey, XmssParameter, XmssSha2_10_256,
        XmssShake256_10_256,
    };

    use super::{Case, Implementation};

    const NAME: &str = "pq-xmss";

    pub(super) fn add_to(set: &str, cases: &mut [Case; 4]) {
        match set {
            "SHA2_10_256" => add::<XmssSha2_10_256>(cases),
            "SHAKE256_10_256" => add::<XmssShake256_10_256>(cases),
            _ => unreachable!("{set} has no type of {NAME} here"),
        }
    }

    fn add<P: XmssParameter + 'static>([keygen, winternitz, sign, verify]: &mut [Case; 4]) {
        keygen.add_peer(NAME, || super::keygen(PqXmss::<P>(PhantomData)));
        winternitz.add_peer(NAME, || super::keygen(PqXmss::<P>(PhantomData)));
        sign.add_peer(NAME, || super::sign(PqXmss::<P>(PhantomData)));
        verify.add_peer(NAME, || super::verify(PqXmss::<P>(PhantomData)));
    }

    struct PqXmss<P>(PhantomData<fn() -> P>);

    impl<P> Clone for PqXmss<P> {
        fn clone(&self) -> Self {
            *self
        }
    }

    impl<P> Copy for PqXmss<P> {}

    impl<P: XmssParameter + 'static> Implementation for PqXmss<P> {
        type Signer = KeyPair<P>;

        fn public_key(self, seeds: &[u8]) -> Vec<u8> {
            self.signer(seeds).verifying_key().as_ref().to_vec()
        }

        fn signer(self, seeds: &[u8]) -> KeyPair<P> {
            KeyPair::from_seed(seeds).expect("three seeds of 32 bytes")
        }

        fn sign(signer: &mut KeyPair<P>, message: &[u8]) -> impl AsRef<[u8]> {
            signer.signing_key().sign_detached(message).expect("an index is left")
        }

        fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
            VerifyingKey::<P>::try_from(public_key)
                .and_then(|key| {
                    key.verify_detached(&DetachedSignature::try_from(signature)?, message)
                })
                .is_ok()
        }
    }
}
