// The named curves over prime fields. `named.rs` and the build script both include this file, and
// `named.rs` explains the entries.

table! {
    /// NIST P-256, also known as secp256r1 and prime256v1.
    P256 {
        name: "P-256", hash: Sha256, window: 7,
        oid: "1.2.840.10045.3.1.7", primitive_root: 7,
        field: fields::P256,
        p: "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
        n: "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
        b: "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
        x: "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
        y: "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
    }

    /// NIST P-384, also known as secp384r1.
    P384 {
        name: "P-384", hash: Sha384, window: 5,
        oid: "1.3.132.0.34", primitive_root: 2,
        field: fields::P384,
        p: "ffffffffffffffffffffffffffffffffffffffffffffffff\
            fffffffffffffffeffffffff0000000000000000ffffffff",
        n: "ffffffffffffffffffffffffffffffffffffffffffffffff\
            c7634d81f4372ddf581a0db248b0a77aecec196accc52973",
        b: "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112\
            0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
        x: "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b98\
            59f741e082542a385502f25dbf55296c3a545e3872760ab7",
        y: "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147c\
            e9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
    }

    /// NIST P-521, also known as secp521r1.
    P521 {
        name: "P-521", hash: Sha512, window: 5,
        oid: "1.3.132.0.35", primitive_root: 3,
        field: fields::P521,
        p: "1ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
            ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
        n: "1ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
            fa51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409",
        b: "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109\
            e156193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
        x: "c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3d\
            baa14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
        y: "11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e66\
            2c97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
    }

    /// The supersingular curve `y^2 = x^3 - 3x` over a 1536-bit prime. Scalars have 256 bits.
    /// **It is for study**: see "The schemes" in the repository's `docs/security.md`.
    Ss1536 {
        name: "SS-1536", hash: Sha256, window: 5, compile: inline,
        p: "83093742908d4d529cef06c72191a05d5e6073fe861e637d7747c5f154989d1d\
            e125ace7f997ad228b84eb0a0d0d719e34e83dbd68219bce952167753c07b5df\
            0611625004d2959d9a5a42ab197dcf3fa8bb79d93c4f23d5437d6ea2c29d00a4\
            d98bf0bd32e7fe4e8154dc52bca7785f13d71c425551390b52972c085099a435\
            ec00764313622a1c3a96fe4a97ef944dd3f62c726c5abbbdf0b6c4e5d0776342\
            1da034ae92b0effd8a8c98f08f182516c5159c215cdabf599329a51dd30571b3",
        n: "8000000000000000000000000000000000000000000000000000020000000001",
        b: "0",
        x: "3e230af83f4f4d131622dff03f35bd464bb9257b2bf87a6809af0606db21260c\
            50bc5513da44ab1e8b5333f2d164487e30de6c39a1494831153e084a58a416bf\
            a07009b16d12b883510e2dbe903e153fd64d75c02b1e33c93e3994bb8b3ad681\
            0901518c3a0e9ea46f4d77da416502acd7a5e939ee25d3ae640afb8ae5a650af\
            2748986c8c0dd9b755233f8af25ec124711be74f08ff3d01ced42493aaaf7e1d\
            692a8339ad2a51f29b6e0d1b82a6648390cec06811fa9f55fd337455bec72a43",
        y: "76f05a21a057db46d591ced876edca9241a4a9618e13e091ee383be3d8ecda72\
            c42449cb20cea8c21b4a58b08f5871c6e101473933abcd0bbb61c36f51be5309\
            138ba1040325efe2d47b2216923bac07ba64e6668c67d4647da5916bf2305280\
            a1bffa1407ed68f0d28c2c2fc200ba7d1b7c5d71492cd39a2fc6bb7ef2d162b6\
            9984460a81d324da69b0949da2c7d0f79e39333eaf074f360243baa824c762a0\
            39ebb3deff1abde3157482134be93d73b4d8cb308c3ed0e72ba644defe22aab9",
        // `(p + 1) / n`, which has 1281 bits, modulo `n`.
        cofactor: "634ec9380fbea3b6e8d8c60952d0e3098991ab9804237ab5a583584b6ed77614",
    }
}
