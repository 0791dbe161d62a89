//! The names of algorithms, LowMC instances and backends.

use tatu::fuzzing::algorithm;
use tatu_fuzz::Input;
use tatu_lowmc::{Backend, Parameters};

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let names = [
        "xmssmt-SHA2_20/2_256",
        "lms-SHAKE_M24_H10_W4/H5_W8",
        "PERK-v1.0-I-fast3",
        "secp384r1",
        "picnic3-L1",
        "129-129-4",
        "256-80-12-m49",
        "portable",
    ];
    names.map(Vec::from).into()
}

/// What a name stands for is also found under the name that it is shown by.
pub(crate) fn check(Input(bytes): Input) {
    let Ok(name) = str::from_utf8(bytes) else { return };
    let listed = algorithm(name);
    assert_eq!(algorithm(&name.to_ascii_uppercase()), listed);
    if let Some(listed) = listed {
        assert_eq!(algorithm(&listed), Some(listed));
    }
    for sboxes in [None, Some(1)] {
        if let Ok(parameters) = Parameters::from_name(name, sboxes) {
            assert_eq!(parameters.to_string().parse(), Ok(parameters));
        }
    }
    if let Ok(backend) = name.parse::<Backend>() {
        assert!(backend.name().eq_ignore_ascii_case(name));
    }
}
