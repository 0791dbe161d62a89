//! Every record of the files under `$TATU_VECTORS/ecc` and `ecc-binary`, on every backend. Each record of
//! a protocol that has a batch call goes through that too.

use std::convert::Infallible;

use num_bigint::BigUint;
use tatu_ecc::batch::{self, Options};
use tatu_ecc::rand_core::{TryCryptoRng, TryRng};
use tatu_ecc::sha2::{Digest, Sha224, Sha256, Sha384, Sha512};
use tatu_ecc::signature::Verifier;
use tatu_ecc::{
    B233, B283, Backend, Curve, Error, K233, K283, P256, P384, P521, Point, Protocol, PublicKey,
    Scalar, SecretKey, Sha2, Ss1536, Table, ecdh, ecdsa, ecmqv, ecsdsa, elgamal, hazmat,
};
use tatu_testkit::{Record, backends, read_records, vector_files};

#[allow(dead_code, reason = "only its numbers are needed")]
#[path = "curves/binary/model.rs"]
mod binary_model;
#[path = "curves/model.rs"]
mod model;

use binary_model::BinaryModel;
use model::Model;

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_record() {
    for path in ["ecc", "ecc-binary"].into_iter().flat_map(|folder| vector_files(folder, "txt")) {
        let (file, records) = (path.file_stem().unwrap().to_str().unwrap(), read_records(&path));
        for record in &records {
            let (curve, kind) = record.section().split_once(',').unwrap_or((record.section(), ""));
            let check = match curve {
                "P-256" => check::<P256>,
                "P-384" => check::<P384>,
                "P-521" => check::<P521>,
                "SS-1536" => check::<Ss1536>,
                "K-233" => check::<K233>,
                "B-233" => check::<B233>,
                "K-283" => check::<K283>,
                "B-283" => check::<B283>,
                _ => panic!("{record}: no curve is named {curve}"),
            };
            // The binary curves' signatures share a file, in sections that say what they are.
            let (file, kind) = match kind.split_once(',') {
                Some(("SigGen", hash)) => ("cavp_siggen", hash),
                Some(("SigVer", hash)) => ("cavp_sigver", hash),
                _ => (file, kind),
            };
            backends().into_iter().for_each(|backend| check(file, kind, &Case { record, backend }));
        }
        assert!(!records.is_empty(), "{file} has no records");
        println!("{file}: {} records checked", records.len());
    }
    println!("on {:?}", backends().into_iter().map(Backend::name).collect::<Vec<_>>());
}

fn check<C: Curve>(file: &str, kind: &str, case: &Case) {
    match (file, kind) {
        ("nist_prime_params", "") | ("ss1536", "params") => parameters::<C>(case),
        ("binary_curves", "params") => binary_parameters::<C>(case),
        ("ecdsa", "Compressed") => compressed::<C>(case),
        ("cavp_keypair", "") | ("binary_curves", "KeyPair") => {
            drop(case.key_pair::<C, ecdsa::Ecdsa>("d", "Q"))
        }
        ("cavp_pkv", "") | ("ss1536" | "ecdsa", "PKV") => validation::<C>(case),
        ("cavp_cdh", "") | ("binary_curves", "CDH") => diffie_hellman::<C>(case),
        ("ecmqv_nist" | "ecmqv_generated", "") => mqv::<C>(case),
        ("elgamal", "") => encryption::<C>(case),
        ("ss1536", "kG") => multiple::<C>(case, &Point::generator(), &Table::generator()),
        ("ss1536", "kP") => {
            let point = case.point::<C>("P").unwrap();
            multiple(case, &point, &Table::new(&point).unwrap());
        }
        ("ss1536", "cofactor") => cofactor::<C>(case),
        (_, "SHA-224") => signature::<C, Sha224>(file, case),
        (_, "SHA-256") => signature::<C, Sha256>(file, case),
        (_, "SHA-384") => signature::<C, Sha384>(file, case),
        (_, "SHA-512") => signature::<C, Sha512>(file, case),
        _ => panic!("{case}: no check for this file and section"),
    }
}

struct Case<'a> {
    record: &'a Record,
    backend: Backend,
}

impl std::fmt::Display for Case<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} on {}", self.record, self.backend)
    }
}

/// A generator that gives the same bytes each time, so that a record's key can be generated.
struct Repeating(Vec<u8>);

impl TryRng for Repeating {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("keys are drawn as bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("keys are drawn as bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0);
        Ok(())
    }
}

impl TryCryptoRng for Repeating {}

/// A record is repeated this often in a batch, which fills the widest vector.
const BATCH_LEN: usize = 8;

impl Case<'_> {
    fn options(&self) -> Options {
        Options::new().backend(self.backend)
    }

    /// A batch's product with the generator, for a key that is drawn as the scalar `secret`.
    fn expect_batch_of_keys<C: Curve>(&self, secret: &str, public: &str) {
        let mut wide = vec![0; 16];
        wide.extend(self.scalar::<C>(secret).to_be_bytes().as_ref());
        let mut rng = Repeating(wide);
        for key in batch::generate::<C, ecdh::Ecdh, _>(BATCH_LEN, &mut rng, self.options()).unwrap()
        {
            self.expect_point(public, &key.public_key().to_point());
        }
    }

    /// The bytes of a number that may have an odd count of digits.
    fn integer(&self, name: &str) -> Vec<u8> {
        let digits = self.record.text(name);
        hex::decode("0".repeat(digits.len() % 2) + digits).unwrap()
    }

    fn number(&self, name: &str) -> BigUint {
        BigUint::from_bytes_be(&self.integer(name))
    }

    fn scalar<C: Curve>(&self, name: &str) -> Scalar<C> {
        Scalar::from_be_bytes(&self.integer(name)).unwrap_or_else(|e| panic!("{self}: {name}: {e}"))
    }

    fn coordinates(&self, name: &str) -> model::Affine {
        let is_identity = self.record.get(name) == Some("infinity");
        (!is_identity).then(|| ["x", "y"].map(|axis| self.number(&format!("{name}{axis}"))))
    }

    fn point<C: Curve>(&self, name: &str) -> Result<Point<C>, Error> {
        let [x, y] = ["x", "y"].map(|axis| self.integer(&format!("{name}{axis}")));
        Ok(Point::from_coordinates(&x, &y)?.with_backend(self.backend))
    }

    fn expect_point<C: Curve>(&self, name: &str, point: &Point<C>) {
        assert_eq!(model::affine(point), self.coordinates(name), "{self}: {name}");
    }

    fn public_key<C: Curve, P: Protocol>(&self, name: &str) -> PublicKey<C, P> {
        let key = self.point(name).and_then(|point| PublicKey::from_point(&point));
        key.unwrap_or_else(|error| panic!("{self}: {name}: {error}"))
    }

    /// The secret key, once its public key is seen to be the record's.
    fn key_pair<C: Curve, P: Protocol>(&self, secret: &str, public: &str) -> SecretKey<C, P> {
        let scalar = self.scalar(secret);
        self.expect_point(public, &Table::generator().with_backend(self.backend).mul(&scalar));
        self.expect_batch_of_keys::<C>(secret, public);
        let key = SecretKey::from_scalar(scalar).unwrap().with_backend(self.backend);
        self.expect_point(public, &key.public_key().to_point());
        key
    }

    fn is_valid(&self) -> bool {
        match self.record.get("Result").map(|result| result.split(' ').next().unwrap()) {
            None | Some("P") => true,
            Some("F") => false,
            Some(other) => panic!("{self}: the result {other} is unknown"),
        }
    }
}

/// The model takes its numbers from the library, so this checks both.
fn parameters<C: Curve>(case: &Case) {
    let model = Model::of::<C>();
    let found = [&model.p, &(&model.p - 3u8), &model.b, &model.n, &model.h];
    assert_eq!(found, ["p", "a", "b", "n", "h"].map(|name| case.number(name)).each_ref(), "{case}");
    case.expect_point("G", &Point::<C>::generator());
}

fn binary_parameters<C: Curve>(case: &Case) {
    let BinaryModel { f, a, b, n, h } = BinaryModel::of::<C>();
    assert_eq!([f, a, b, n, h], ["f", "a", "b", "n", "h"].map(|name| case.number(name)), "{case}");
    case.expect_point("G", &Point::<C>::generator());
}

/// A record has coordinates if its `x` is that of a point, in the subgroup or not.
fn compressed<C: Curve>(case: &Case) {
    let bytes = case.record.bytes("Q");
    match (Point::<C>::from_sec1_bytes(&bytes), case.is_valid(), case.record.get("Qy")) {
        (Ok(point), true, _) => {
            case.expect_point("Q", &point);
            assert_eq!(*point.to_compressed_bytes(), *bytes, "{case}");
        }
        (Err(Error::NotInSubgroup), false, Some(_)) => {
            assert_eq!(case.point::<C>("Q"), Err(Error::NotInSubgroup), "{case}");
        }
        (Err(Error::NotOnCurve), false, None) => {}
        (result, ..) => panic!("{case}: {result:?}"),
    }
}

fn validation<C: Curve>(case: &Case) {
    let point = case.point::<C>("Q");
    assert_eq!(point.is_ok(), case.is_valid(), "{case}");
    if let Ok(point) = point {
        for bytes in [point.to_compressed_bytes(), point.to_uncompressed_bytes()] {
            case.expect_point("Q", &Point::<C>::from_sec1_bytes(&bytes).unwrap());
        }
    }
}

fn diffie_hellman<C: Curve>(case: &Case) {
    let (key, peer) = (case.key_pair::<C, ecdh::Ecdh>("dIUT", "QIUT"), case.public_key("QCAVS"));
    let prepared = peer.clone().prepared();
    let peers = [[&peer; BATCH_LEN], [&prepared; BATCH_LEN]].concat();
    let batch = batch::agree::<C>(&[&key], &peers, case.options()).unwrap();
    for shared in
        batch.into_iter().chain([key.agree(&peer), hazmat::ephemeral(key).agree(&prepared)])
    {
        assert_eq!(
            BigUint::from_bytes_be(shared.as_bytes().as_ref()),
            case.number("ZIUT"),
            "{case}"
        );
    }
}

fn mqv<C: Curve>(case: &Case) {
    for (us, them) in [("A", "B"), ("B", "A")] {
        let [fixed, ephemeral] = ["s", "e"].map(|kind| {
            case.key_pair::<C, ecmqv::Ecmqv>(&format!("d{kind}{us}"), &format!("Q{kind}{us}"))
        });
        let peer = ["s", "e"].map(|kind| case.public_key(&format!("Q{kind}{them}")));
        let shared = fixed.agree(hazmat::ephemeral(ephemeral), &peer[0], &peer[1]).unwrap();
        assert_eq!(BigUint::from_bytes_be(shared.as_bytes().as_ref()), case.number("Z"), "{case}");
    }
}

fn encryption<C: Curve>(case: &Case) {
    let (key, message) = (case.key_pair::<C, elgamal::ElGamal>("d", "Q"), case.point("M").unwrap());
    let sent = hazmat::elgamal_encrypt(key.public_key(), &case.scalar("k"), &message).unwrap();
    case.expect_point("C1", &sent.ephemeral);
    case.expect_point("C2", &sent.masked);
    case.expect_point("M", &key.decrypt(&sent));
}

fn multiple<C: Curve>(case: &Case, point: &Point<C>, table: &Table<C>) {
    let k = Scalar::reduce(&case.integer("k"));
    case.expect_point("R", &(point.clone().with_backend(case.backend) * &k));
    case.expect_point("R", &table.clone().with_backend(case.backend).mul(&k));
}

/// A `Point` is in the subgroup, so the library can only refuse `P` and accept `R`. The product
/// itself checks the model.
fn cofactor<C: Curve>(case: &Case) {
    assert_eq!(case.point::<C>("P"), Err(Error::NotInSubgroup), "{case}");
    let model = Model::of::<C>();
    let product = model.multiply(&case.coordinates("P"), &model.h);
    assert_eq!(model::affine(&case.point::<C>("R").unwrap()), product, "{case}");
}

fn signature<C: Curve, H: Sha2>(file: &str, case: &Case) {
    match file {
        "cavp_siggen" | "cavp_sigver" | "rfc6979" => dsa::<C, H>(file, case),
        "ecsdsa" => schnorr::<C, H>(case),
        _ => panic!("{case}: no check for this file"),
    }
}

fn dsa<C: Curve, H: Sha2>(file: &str, case: &Case) {
    let hash = <H as Digest>::digest(case.record.bytes("Msg"));
    let signature = ecdsa::Signature::<C>::from_integers(&case.integer("R"), &case.integer("S"));
    let key = case.public_key::<C, ecdsa::Ecdsa>("Q");
    for key in [key.clone(), key.prepared()] {
        let verdict = signature.as_ref().is_ok_and(|read| key.verify_hash(&hash, read).is_ok());
        assert_eq!(verdict, case.is_valid(), "{case}");
        if let Ok(read) = &signature {
            let (hashes, signatures) = ([&hash[..]; BATCH_LEN], [read; BATCH_LEN]);
            let verdicts = batch::verify_hashes::<C>(&[&key], &hashes, &signatures, case.options());
            assert!(verdicts.unwrap().iter().all(|it| it.is_ok() == verdict), "{case}");
        }
    }
    if file != "cavp_sigver" {
        let key = case.key_pair("d", "Q");
        assert_eq!(hazmat::ecdsa_sign(&key, &case.scalar("k"), &hash), signature, "{case}");
        if file == "rfc6979" {
            let batch =
                batch::sign_hashes::<C, H>(&[&key], &vec![hash.clone(); BATCH_LEN], case.options());
            for made in batch.unwrap().into_iter().chain([key.sign_hash::<H>(&hash)]) {
                assert_eq!(Ok(made), signature, "{case}");
            }
        }
    }
}

fn schnorr<C: Curve, H: Sha2>(case: &Case) {
    let message = case.record.bytes("Msg");
    let bytes = [case.record.bytes("R"), case.record.bytes("S")].concat();
    let signature = ecsdsa::Signature::<C, H>::from_bytes(&bytes);
    let key = case.public_key::<C, ecsdsa::Ecsdsa>("Q");
    for key in [key.clone(), key.prepared()] {
        let verdict = signature.as_ref().is_ok_and(|read| key.verify(&message, read).is_ok());
        assert_eq!(verdict, case.is_valid(), "{case}");
    }
    if case.record.get("k").is_some() {
        let key = case.key_pair("d", "Q");
        assert_eq!(hazmat::ecsdsa_sign(&key, &case.scalar("k"), &message), signature, "{case}");
    }
}
