//! The numbers that define the named curves, all of which are `y^2 = x^3 - 3x + b`. The build
//! script reads this file too.
//!
//! The NIST curves are those of SP 800-186. The supersingular one is RELIC's `SS_P1536`.

use tatu_modmul::fields::{self, Field, Prime, Saturated, limbs_from_hex};

/// The bits of a scalar that one addition takes care of, as a digit from -16 to 16.
pub(crate) const WINDOW: usize = 5;

/// A row of a table has this many multiples of a point, from 1 up.
pub(crate) const ROW: usize = 1 << (WINDOW - 1);

/// The width of the generator's digits when verifying, which takes `2^(width - 2)` odd multiples.
pub(crate) const GENERATOR_NAF_WIDTH: usize = 8;

/// The digits of a scalar, with room for the last one's carry.
pub(crate) const fn windows<Order: Field>() -> usize {
    Order::BITS / WINDOW + 1
}

/// What defines a curve. Numbers are plain, in no field's own form.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Parameters {
    /// The coordinates' field.
    type Base: Field;
    /// The scalars' field, whose prime is the generator's order `n`.
    type Order: Field;
    const B: <Self::Base as Field>::Limbs;
    const GENERATOR: [<Self::Base as Field>::Limbs; 2];
    /// The number of points over `n`, reduced modulo `n`. `None` stands for 1.
    const COFACTOR: Option<<Self::Order as Field>::Limbs> = None;
}

macro_rules! prime {
    ($name:ident, $limbs:literal, $hex:literal) => {
        #[derive(Clone, Copy, Debug)]
        #[allow(unreachable_pub)]
        pub enum $name {}

        impl Prime<$limbs> for $name {
            const VALUE: [u64; $limbs] = limbs_from_hex($hex);
        }
    };
}

/// NIST P-256, also known as secp256r1 and prime256v1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum P256 {}

prime!(Order256, 4, "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");

impl Parameters for P256 {
    type Base = fields::P256;
    type Order = Saturated<Order256, 4>;
    const B: [u64; 4] =
        limbs_from_hex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");
    const GENERATOR: [[u64; 4]; 2] = [
        limbs_from_hex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"),
        limbs_from_hex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"),
    ];
}

/// NIST P-384, also known as secp384r1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum P384 {}

prime!(
    Order384,
    6,
    "ffffffffffffffffffffffffffffffffffffffffffffffff\
         c7634d81f4372ddf581a0db248b0a77aecec196accc52973"
);

impl Parameters for P384 {
    type Base = fields::P384;
    type Order = Saturated<Order384, 6>;
    const B: [u64; 6] = limbs_from_hex(
        "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112\
         0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
    );
    const GENERATOR: [[u64; 6]; 2] = [
        limbs_from_hex(
            "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b98\
         59f741e082542a385502f25dbf55296c3a545e3872760ab7",
        ),
        limbs_from_hex(
            "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147c\
         e9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
        ),
    ];
}

/// NIST P-521, also known as secp521r1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum P521 {}

prime!(
    Order521,
    9,
    "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa\
         51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409"
);

impl Parameters for P521 {
    type Base = fields::P521;
    type Order = Saturated<Order521, 9>;
    const B: [u64; 9] = limbs_from_hex(
        "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1\
         56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
    );
    const GENERATOR: [[u64; 9]; 2] = [
        limbs_from_hex(
            "c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dba\
         a14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
        ),
        limbs_from_hex(
            "11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662c\
         97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
        ),
    ];
}

/// The supersingular curve `y^2 = x^3 - 3x` over a 1536-bit prime. Scalars have 256 bits.
/// **It is for study**: see "The schemes" in the repository's `docs/security.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ss1536 {}

prime!(
    Prime1536,
    24,
    "83093742908d4d529cef06c72191a05d5e6073fe861e637d7747c5f154989d1d\
         e125ace7f997ad228b84eb0a0d0d719e34e83dbd68219bce952167753c07b5df\
         0611625004d2959d9a5a42ab197dcf3fa8bb79d93c4f23d5437d6ea2c29d00a4\
         d98bf0bd32e7fe4e8154dc52bca7785f13d71c425551390b52972c085099a435\
         ec00764313622a1c3a96fe4a97ef944dd3f62c726c5abbbdf0b6c4e5d0776342\
         1da034ae92b0effd8a8c98f08f182516c5159c215cdabf599329a51dd30571b3"
);
prime!(Order1536, 4, "8000000000000000000000000000000000000000000000000000020000000001");

impl Parameters for Ss1536 {
    type Base = Saturated<Prime1536, 24>;
    type Order = Saturated<Order1536, 4>;
    const B: [u64; 24] = limbs_from_hex("0");
    const GENERATOR: [[u64; 24]; 2] = [
        limbs_from_hex(
            "3e230af83f4f4d131622dff03f35bd464bb9257b2bf87a6809af0606db21260c\
         50bc5513da44ab1e8b5333f2d164487e30de6c39a1494831153e084a58a416bf\
         a07009b16d12b883510e2dbe903e153fd64d75c02b1e33c93e3994bb8b3ad681\
         0901518c3a0e9ea46f4d77da416502acd7a5e939ee25d3ae640afb8ae5a650af\
         2748986c8c0dd9b755233f8af25ec124711be74f08ff3d01ced42493aaaf7e1d\
         692a8339ad2a51f29b6e0d1b82a6648390cec06811fa9f55fd337455bec72a43",
        ),
        limbs_from_hex(
            "76f05a21a057db46d591ced876edca9241a4a9618e13e091ee383be3d8ecda72\
         c42449cb20cea8c21b4a58b08f5871c6e101473933abcd0bbb61c36f51be5309\
         138ba1040325efe2d47b2216923bac07ba64e6668c67d4647da5916bf2305280\
         a1bffa1407ed68f0d28c2c2fc200ba7d1b7c5d71492cd39a2fc6bb7ef2d162b6\
         9984460a81d324da69b0949da2c7d0f79e39333eaf074f360243baa824c762a0\
         39ebb3deff1abde3157482134be93d73b4d8cb308c3ed0e72ba644defe22aab9",
        ),
    ];
    // `(p + 1) / n`, which has 1281 bits.
    const COFACTOR: Option<[u64; 4]> =
        Some(limbs_from_hex("634ec9380fbea3b6e8d8c60952d0e3098991ab9804237ab5a583584b6ed77614"));
}
