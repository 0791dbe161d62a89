//! Signs a batch of messages with RSA-2048 by the Chinese remainder theorem, and gets the bytes that
//! `openssl dgst -sha256 -sign` gives (PKCS #1 v1.5).
//!
//! **This is an example, and no RSA library.** It reads no key files, checks no keys, does not blind,
//! and does not wipe its byte strings. Its key is public, so it protects nothing.
//!
//! `cargo run -p tatu-modmul --example rsa_batch`

use sha2::{Digest, Sha256};
use tatu_modmul::batch::{self, Options};
use tatu_modmul::{Detached, Modulus, Montgomery, Multiplier};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const N: &str = "\
    92a8c6ded07d3599c1247983d955d7f5b6960dd749c1ef469936564a226f9fb0efd148310734f1a555297314\
    acf05478da680a90586393a2557c7fa68ee01a1d084e8d098dbbe7051e54b96d8a73a3743654962d2492e352\
    3286dbb1c180894667579aacb9cffd3a4d965404a37f5a3cea7abc7a2adf471169a338a8b709bd24131915bf\
    fe916896c93f74d537bade37dbdea471b130b3a0f7b169fa42af9f556eac6e1e456491ef1c07273948e61368\
    a59a6add3f4c4dad97c4c221b4e206f19fb379b5f67595df583f61d5f8fbba69c5f9e0b27e72d100827a9fe7\
    0c039d60592c44bacb3be8130e8ac8da50d5a165ae3627dc9ee5b5ef63f5abcb86b4a30f";
const P: &str = "\
    c6d8bd2c2c91be4af7098b821993597fb74c2c3f8d2136f44aacc2a51c3463dcaf9a822f1ae2a04aa9255a4b\
    62ae0a898302129c9f7e8dd3584684efdedb46c05986c5b60b04163edbf556d597a1a1877b4134ad0a250af6\
    bfa7dcf679cb81e015acb47153d60b76b135e16483e14d381128b257985fad7b86195c96494d42c5";
const Q: &str = "\
    bcd00f4055bd6839f8190b82bb4addd5a37d8690774a4da03890874a30c5cdd8e6153836190077a9d4a24226\
    1a67ae24014a999a63d3d16f96ac345cb73cda4d4ca0c1418549632676c35df7d1842604d41041bbac7615c0\
    5532ab4b572685f0321bbfd4ea7d463a6cc4bfba5bbfced4319d075734749c1c44f901fccc901bc3";
const D_P: &str = "\
    7b01867c7611ae52b760eb310edb2ce9299d705ddbd2e928d3aced37b02be47e970e906bcd48d5f9798b06c1\
    4d88f631bc9e229f4ab6c1cb34776332f37c57d7134aa0b18d3cf8f9e79d6c1af312e45667f39d3f51e03a59\
    0b942ec735eea327d8a09e7ae06eaf66bc16e5980550f130b6c4a31636c7310d11964cc517113935";
const D_Q: &str = "\
    0ab3f4995e02dd9ca39eafd35a5095209e22e874d9fe41463ace9e8cab151b65172dcec0ea4be77c9e0c1099\
    de57503cc441f951122598b2ada4d757062011f3ddcb230956c7e131f5fb7f2124244c8f6b81fc67ea0fcb8d\
    da8683c5428c717d3b29ed86e13ff6b22b2640040d5d63190e32eb8e9aef9d45d0f71890befbd047";
const Q_INVERSE: &str = "\
    b550841dd4ba8f25d85382479883e1d839e8b7d2c82561257ead0f0a1027afe6231764acc6c5e4795638c3ec\
    446ad6e6c80bccc27f84084588276c8da939cad2566be517a297f9979ccefed8aea2b411d32e7b20cc649ebb\
    bf0b2920459c06fd0e60b1b31dcfd91a04e318470e6bf9414d8ee4e89ee3abf88ea28fd0bf273097";
const E: [u8; 3] = [1, 0, 1];

/// The SHA-256 of OpenSSL's signatures of "message 0" to "message 7" with that key, end to end.
const OPENSSL: &str = "d300fa12bd20e5f8a5db732b229a82b9fc084cac45e1b30665a13cdd6210e6f4";

/// What precedes a SHA-256 hash in a `DigestInfo` (RFC 8017, section 9.2).
const SHA256_PREFIX: &str = "3031300d060960864801650304020105000420";

struct Key {
    n: Montgomery,
    /// Modulo `p`, and modulo `q`.
    halves: [Montgomery; 2],
    exponents: [Vec<u8>; 2],
    /// `1 / q` modulo `p`, and `q` modulo `n`. A residue would borrow its ring from this same struct.
    q_inverse: Detached<Montgomery>,
    q: Detached<Montgomery>,
}

impl Key {
    fn new() -> Result<Self> {
        let (n, p, q) = (ring(N)?, ring(P)?, ring(Q)?);
        let q_inverse = p.residue(&hex::decode(Q_INVERSE)?)?.detach();
        let q_modulo_n = n.residue(&q.modulus().to_be_bytes())?.detach();
        let exponents = [hex::decode(D_P)?, hex::decode(D_Q)?];
        Ok(Self { n, halves: [p, q], exponents, q_inverse, q: q_modulo_n })
    }

    /// `00 01 ff … ff 00`, and then the `DigestInfo`.
    fn encode(&self, message: &[u8]) -> Result<Vec<u8>> {
        let info = [&hex::decode(SHA256_PREFIX)?, &Sha256::digest(message)[..]].concat();
        let padding = vec![0xff; self.n.modulus().byte_len() - info.len() - 3];
        Ok([&[0, 1], &padding[..], &[0], &info].concat())
    }

    fn sign_all(&self, messages: &[String]) -> Result<Vec<Vec<u8>>> {
        let encoded = messages.iter().map(|message| self.encode(message.as_bytes()));
        let encoded = encoded.collect::<Result<Vec<_>>>()?;

        // Two powers for each message, and all of them in one batch.
        let reduce = |bytes: &Vec<u8>| self.halves.each_ref().map(|half| half.reduce(bytes));
        let bases: Vec<_> = encoded.iter().flat_map(reduce).collect();
        let exponents: Vec<_> = self.exponents.iter().cycle().take(bases.len()).collect();
        let powers = batch::pow(&bases, &exponents, Options::new())?;

        let (n, p) = (&self.n, &self.halves[0]);
        let (q, q_inverse) = (n.attach(&self.q)?, p.attach(&self.q_inverse)?);
        let mut signatures = Vec::new();
        for ([s_p, s_q], encoded) in powers.as_chunks().0.iter().zip(&encoded) {
            let s_q = s_q.to_be_bytes();
            let h = (s_p - p.reduce(&s_q)) * &q_inverse;
            let signature = n.residue(&h.to_be_bytes())? * &q + n.residue(&s_q)?;
            // A signature that a fault has spoilt in one half would give the primes away.
            if signature.pow_vartime(&E) != n.residue(encoded)? {
                return Err("a signature came out wrong".into());
            }
            signatures.push(signature.to_be_bytes());
        }
        Ok(signatures)
    }
}

fn ring(modulus: &str) -> Result<Montgomery> {
    Ok(Montgomery::new(Modulus::from_be_bytes(&hex::decode(modulus)?)?)?)
}

fn main() -> Result<()> {
    let messages: Vec<_> = (0..8).map(|number| format!("message {number}")).collect();
    let signatures = Key::new()?.sign_all(&messages)?;
    assert_eq!(hex::encode(Sha256::digest(signatures.concat())), OPENSSL);
    println!("{} signatures equal OpenSSL's", signatures.len());
    Ok(())
}
