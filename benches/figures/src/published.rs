//! Which cases the documentation shows, and for which CPUs.

/// A class of CPU, which has figures of its own.
#[derive(Debug)]
pub struct Class {
    /// What readers see.
    pub name: &'static str,
    /// The backends that tatu chooses on such a CPU.
    pub backends: &'static [&'static str],
    /// The path of its chart.
    pub chart: &'static str,
}

/// The columns of the README's table.
pub const CLASSES: [Class; 2] = [
    Class { name: "AVX2", backends: &["avx2", "sha-ni"], chart: "docs/speed-avx2.svg" },
    Class { name: "AVX-512", backends: &["avx512", "avx512-gfni"], chart: "docs/speed-avx512.svg" },
];

/// A table of the benchmarks page. It has a row for each subject with each job.
#[derive(Debug)]
pub struct Table {
    /// The first word of its cases' names.
    pub group: &'static str,
    /// Lists of subjects, each with the jobs that are shown for them.
    pub rows: &'static [(&'static [&'static str], &'static [&'static str])],
    /// The rows that have a twin on two threads which is shown beside them.
    pub threaded: &'static [&'static str],
}

/// The tables of the benchmarks page.
pub const TABLES: &[Table] = &[
    Table {
        group: "xmss",
        rows: &[
            (&["SHA2_10_256"], &["keygen", "sign", "verify"]),
            (&["SHAKE256_10_256"], &["keygen", "verify"]),
        ],
        threaded: &["SHA2_10_256/keygen", "SHAKE256_10_256/keygen"],
    },
    Table {
        group: "lms",
        rows: &[
            (&["SHA256_M32_H10_W8", "SHA256_M32_H10_W4"], &["keygen", "sign", "verify"]),
            (&["SHA256_M24_H15_W4"], &["keygen", "verify"]),
        ],
        threaded: &["SHA256_M32_H10_W8/keygen", "SHA256_M24_H15_W4/keygen"],
    },
    Table {
        group: "slh-dsa",
        rows: &[(
            &["SHA2-128s", "SHA2-128f", "SHA2-256f", "SHAKE-128s", "SHAKE-128f"],
            &["keygen", "sign", "verify"],
        )],
        threaded: &["SHA2-128s/sign"],
    },
    Table {
        group: "perk",
        rows: &[
            (&["I-fast3"], &["keygen", "sign", "verify"]),
            (&["I-short3", "III-fast3", "V-fast3", "V-short5"], &["sign", "verify"]),
        ],
        threaded: &["I-fast3/sign", "I-fast3/verify", "V-short5/sign", "V-short5/verify"],
    },
    Table {
        group: "sort",
        rows: &[(&["761", "1024", "8192", "8192-unaligned", "79-lanes", "150-lanes"], &[""])],
        threaded: &[],
    },
    Table { group: "sort64", rows: &[(&["256", "1024", "8192"], &[""])], threaded: &[] },
    Table {
        group: "lowmc",
        rows: &[
            (&["129-129-4", "192-192-4"], &["x1", "x8", "x16", "x1024", "x1024-one-key"]),
            (&["255-255-4", "128-128-20", "192-192-30", "256-256-38"], &["x1", "x1024"]),
        ],
        threaded: &[],
    },
    Table {
        group: "picnic",
        rows: &[
            (&["picnic-L1-FS", "picnic-L5-FS", "picnic-L1-UR"], &["sign", "verify"]),
            (
                &["picnic-L1-full", "picnic-L5-full", "picnic3-L1", "picnic3-L5"],
                &["sign", "verify"],
            ),
        ],
        threaded: &["picnic-L5-FS/sign", "picnic3-L5/verify"],
    },
    Table {
        group: "modmul",
        rows: &[
            (&["256", "384", "521"], &["mul"]),
            (&["1024"], &["mul", "pow-batch"]),
            (&["1536"], &["mul"]),
            (&["2048"], &["mul", "sqr", "pow", "pow-65537", "pow-batch"]),
            (&["4096"], &["mul", "sqr", "pow", "pow-batch"]),
            (&["8192", "16384"], &["mul"]),
        ],
        threaded: &["4096/mul", "8192/mul", "16384/mul"],
    },
    Table {
        group: "ecc",
        rows: &[
            (&["P-256", "P-384", "P-521"], &["ecdh", "sign", "verify", "verify-prepared"]),
            (&["P-256", "P-384", "P-521"], &["ecdh-batch", "sign-batch", "verify-batch"]),
            (&["P-256"], &["ecdh-batch-4096", "sign-batch-4096", "verify-batch-4096"]),
            (&["P-256"], &["msm-64", "msm-4096"]),
            (&["SS-1536"], &["mul"]),
            (&["K-233", "B-233", "K-283", "B-283"], &["ecdh"]),
        ],
        threaded: &[
            "P-256/ecdh-batch-4096",
            "P-256/sign-batch-4096",
            "P-256/verify-batch-4096",
            "P-256/msm-4096",
        ],
    },
];

impl Table {
    /// The name of each row's case.
    pub fn cases(&self) -> Vec<String> {
        let name = |subject, job: &str| {
            format!("{}/{subject}/{job}", self.group).trim_end_matches('/').to_owned()
        };
        let rows = self.rows.iter().flat_map(|(subjects, jobs)| {
            subjects.iter().flat_map(move |subject| jobs.iter().map(move |job| name(subject, job)))
        });
        rows.collect()
    }
}

/// The name of every case that the benchmarks page shows.
pub fn cases() -> Vec<String> {
    let of_table = |table: &'static Table| {
        let twins = table.threaded.iter().map(|row| format!("{}/{row}/2t", table.group));
        table.cases().into_iter().chain(twins)
    };
    TABLES.iter().flat_map(of_table).collect()
}

/// A bar of the charts, which is against the case's fastest peer. One of the [`TABLES`] must have the case.
#[derive(Debug)]
pub struct Headline {
    /// The case's name.
    pub case: &'static str,
    /// What readers see.
    pub label: &'static str,
    /// Whether the README's table shows it too.
    pub is_in_readme: bool,
}

const fn headline(case: &'static str, label: &'static str, is_in_readme: bool) -> Headline {
    Headline { case, label, is_in_readme }
}

/// The README's table has each crate's most usual operation, whether tatu wins it or not.
pub const HEADLINES: &[Headline] = &[
    headline("xmss/SHA2_10_256/verify", "XMSS-SHA2_10_256, verifying", true),
    headline("xmss/SHA2_10_256/sign", "XMSS-SHA2_10_256, signing", true),
    headline("xmss/SHA2_10_256/keygen", "XMSS-SHA2_10_256, key generation", false),
    headline("lms/SHA256_M32_H10_W8/verify", "LMS-SHA256_M32_H10_W8, verifying", true),
    headline("lms/SHA256_M32_H10_W8/sign", "LMS-SHA256_M32_H10_W8, signing", true),
    headline("lms/SHA256_M32_H10_W8/keygen", "LMS-SHA256_M32_H10_W8, key generation", false),
    headline("slh-dsa/SHA2-128s/verify", "SLH-DSA-SHA2-128s, verifying", true),
    headline("slh-dsa/SHA2-128s/sign", "SLH-DSA-SHA2-128s, signing", true),
    headline("perk/I-fast3/verify", "PERK-I-fast3, verifying", true),
    headline("perk/I-fast3/sign", "PERK-I-fast3, signing", false),
    headline("sort/1024", "Sorting 1024 words of 32 bits", true),
    headline("sort64/1024", "Sorting 1024 words of 64 bits", false),
    headline("lowmc/129-129-4/x1", "LowMC 129-129-4, one block", true),
    headline("lowmc/129-129-4/x1024", "LowMC 129-129-4, per block of 1024", true),
    headline("picnic/picnic-L1-FS/sign", "picnic-L1-FS, signing", false),
    headline("picnic/picnic-L1-FS/verify", "picnic-L1-FS, verifying", true),
    headline("modmul/2048/pow", "Modular power, 2048 bits", true),
    headline("modmul/256/mul", "Modular product, 256 bits", false),
    headline("ecc/P-256/verify", "P-256, ECDSA verifying", true),
    headline("ecc/P-256/sign", "P-256, ECDSA signing", false),
    headline("ecc/P-256/ecdh", "P-256, ECDH", true),
    headline("ecc/P-256/verify-batch", "P-256, verifying, per item of 64", true),
    headline("ecc/P-256/sign-batch", "P-256, signing, per item of 64", true),
    headline("ecc/P-256/ecdh-batch", "P-256, ECDH, per item of 64", true),
];
