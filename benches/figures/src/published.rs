//! Which cases the documentation shows.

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
            (&["P-256"], &["msm-64", "msm-4096"]),
            (&["SS-1536"], &["mul"]),
            (&["K-233", "B-233", "K-283", "B-283"], &["ecdh"]),
        ],
        threaded: &["P-256/msm-4096"],
    },
];

impl Table {
    /// The names of its rows, which leave out the group.
    pub fn row_names(&self) -> Vec<String> {
        let name = |subject, job: &str| format!("{subject}/{job}").trim_end_matches('/').to_owned();
        let rows = self.rows.iter().flat_map(|(subjects, jobs)| {
            subjects.iter().flat_map(move |subject| jobs.iter().map(move |job| name(subject, job)))
        });
        rows.collect()
    }
}

/// The name of every case that the benchmarks page needs.
pub fn cases() -> Vec<String> {
    let of_table = |table: &'static Table| {
        let twins = table.threaded.iter().map(|row| format!("{row}/2t"));
        table.row_names().into_iter().chain(twins).map(|row| format!("{}/{row}", table.group))
    };
    TABLES.iter().flat_map(of_table).collect()
}

/// A bar of the chart, which is against the case's fastest peer.
#[derive(Debug)]
pub struct Headline {
    /// The case's name.
    pub case: &'static str,
    /// What readers see.
    pub label: &'static str,
    /// Against how many of its peers, from the fastest, the README's table shows it.
    pub readme_peers: usize,
}

const fn headline(case: &'static str, label: &'static str, readme_peers: usize) -> Headline {
    Headline { case, label, readme_peers }
}

/// The README's table has each crate's most usual operation, whether tatu wins it or not. It also
/// has XMSS's signing twice, since that depends on how much of the tree the peer keeps.
pub const HEADLINES: &[Headline] = &[
    headline("xmss/SHA2_10_256/verify", "XMSS-SHA2_10_256, verifying", 1),
    headline("xmss/SHA2_10_256/sign", "XMSS-SHA2_10_256, signing", 2),
    headline("xmss/SHA2_10_256/keygen", "XMSS-SHA2_10_256, key generation", 0),
    headline("slh-dsa/SHA2-128s/verify", "SLH-DSA-SHA2-128s, verifying", 1),
    headline("slh-dsa/SHA2-128s/sign", "SLH-DSA-SHA2-128s, signing", 1),
    headline("perk/I-fast3/verify", "PERK-I-fast3, verifying", 1),
    headline("perk/I-fast3/sign", "PERK-I-fast3, signing", 0),
    headline("sort/1024", "Sorting 1024 words", 0),
    headline("lowmc/129-129-4/x1", "LowMC 129-129-4, one block", 1),
    headline("lowmc/129-129-4/x1024", "LowMC 129-129-4, per block of 1024", 1),
    headline("picnic/picnic-L1-FS/sign", "picnic-L1-FS, signing", 0),
    headline("picnic/picnic-L1-FS/verify", "picnic-L1-FS, verifying", 1),
    headline("modmul/2048/pow", "Modular power, 2048 bits", 1),
    headline("modmul/256/mul", "Modular product, 256 bits", 0),
    headline("ecc/P-256/verify", "P-256, ECDSA verifying", 1),
    headline("ecc/P-256/sign", "P-256, ECDSA signing", 0),
    headline("ecc/P-256/ecdh", "P-256, ECDH", 1),
];
