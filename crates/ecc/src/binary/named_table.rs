// The named curves over binary fields, from SP 800-186. `named.rs` and the build script both
// include this file.

table! {
    /// NIST K-233, a Koblitz curve that is also known as sect233k1.
    K233 {
        name: "K-233", field: Degree233, cofactor: "4",
        n: "8000000000000000000000000000069d5bb915bcd46efb1ad5f173abdf",
        x: "17232ba853a7e731af129f22ff4149563a419c26bf50a4c9d6eefad6126",
        y: "1db537dece819b7f70f555a67c427a8cd9bf18aeb9b56e0c11056fae6a3",
    }

    /// NIST B-233, also known as sect233r1.
    B233 {
        name: "B-233", field: Degree233, cofactor: "2",
        b: "66647ede6c332c7f8c0923bb58213b333b20e9ce4281fe115f7d8f90ad",
        fourth_root_of_b: "7d5ef4389dff11ecdba39c30970d3ce35cebba58473f64b4dc0f2686c",
        n: "1000000000000000000000000000013e974e72f8a6922031d2603cfe0d7",
        x: "fac9dfcbac8313bb2139f1bb755fef65bc391f8b36f8f8eb7371fd558b",
        y: "1006a08a41903350678e58528bebf8a0beff867a7ca36716f7e01f81052",
    }

    /// NIST K-283, a Koblitz curve that is also known as sect283k1.
    K283 {
        name: "K-283", field: Degree283, cofactor: "4",
        n: "1ffffffffffffffffffffffffffffffffffe9ae2ed07577265dff7f94451e061e163c61",
        x: "503213f78ca44883f1a3b8162f188e553cd265f23c1567a16876913b0c2ac2458492836",
        y: "1ccda380f1c9e318d90f95d07e5426fe87e45c0e8184698e45962364e34116177dd2259",
    }

    /// NIST B-283, also known as sect283r1.
    B283 {
        name: "B-283", field: Degree283, cofactor: "2",
        b: "27b680ac8b8596da5a4af8a19a0303fca97fd7645309fa2a581485af6263e313b79a2f5",
        fourth_root_of_b: "3d8c93d3b0ea81d9294034d7ee3135d0ac5fc8d9cb0276f7211f880f0d81ca4c6e87b38",
        n: "3ffffffffffffffffffffffffffffffffffef90399660fc938a90165b042a7cefadb307",
        x: "5f939258db7dd90e1934f8c70b0dfec2eed25b8557eac9c80e2e198f8cdbecd86b12053",
        y: "3676854fe24141cb98fe6d4b20d02b4516ff702350eddb0826779c813f0df45be8112f4",
    }
}
